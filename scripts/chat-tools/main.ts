import { writeFileSync } from 'node:fs';
import manifest from '../../package.json';
import { chatToolContributions } from './contributions';

const contributes = { ...manifest.contributes, languageModelTools: chatToolContributions() };
writeFileSync('package.json', `${JSON.stringify({ ...manifest, contributes }, undefined, 2)}\n`);
