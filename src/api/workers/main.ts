import { workerData } from 'node:worker_threads';
import { createLogService } from '../service';
import { LogSet } from './log-set';
import { serve } from './thread';

serve(workerData === 'pool' ? new LogSet() : createLogService(__filename, { isInteractive: true }));
