import { groupBy } from '../../transcript/group-by';
import type { Json } from '../../transcript/json';
import { checkRecordSize, parseRecord } from '../bytes/json-text';
import type { Archive, Member } from '../bytes/zip';
import type { DamageList } from '../damage';
import { listAt, objectAt } from '../fields';
import { recordsInOwnFiles, type Records } from './records';

/** A sample is one file or, in the chunked layout, a folder. */
const SAMPLE = /^samples\/(.*)_epoch_(\d+)(?:\.json$|\/)/;

interface Sample {
  id: string;
  epoch: number;
  members: [Member, ...Member[]];
}

/** In the order in which Inspect lists them. */
function samplesIn(archive: Archive): Sample[] {
  const byPrefix = groupBy(archive.members.values(), ({ name }) => SAMPLE.exec(name)?.[0]);
  const samples = [...byPrefix].flatMap(([prefix = '', members]) => {
    const [, id, epoch] = SAMPLE.exec(prefix) ?? [];
    return id === undefined
      ? []
      : { id: /^\d+$/.test(id) ? id.padStart(20, '0') : id, epoch: Number(epoch), members };
  });
  return samples.sort((a, b) => a.epoch - b.epoch || (a.id < b.id ? -1 : 1));
}

function readChunked(members: readonly Member[], parse: (member: Member) => Json): Json {
  checkRecordSize(members.reduce((sum, { size }) => sum + size, 0));
  const sequence = (folder: string): Json[] => {
    const firstIndexOf = ({ name }: Member): number =>
      Number(new RegExp(`/${folder}/(\\d+)\\.json$`).exec(name)?.[1]);
    const chunks = members.filter((member) => firstIndexOf(member) >= 0);
    return chunks
      .sort((a, b) => firstIndexOf(a) - firstIndexOf(b))
      .flatMap((chunk) => listAt(parse(chunk)));
  };
  const shell = members.find(({ name }) => name.endsWith('/sample.json'));
  const sample = objectAt(shell && parse(shell));
  const pool = sequence('messages');
  return {
    ...sample,
    messages: listAt(sample.message_refs).flatMap((range) =>
      pool.slice(...listAt(range).map(Number)),
    ),
    events: sequence('events'),
    attachments: Object.fromEntries(sequence('attachments').entries()),
  };
}

/** The samples of an Inspect `.eval` file. Throws if the archive is something else. */
export function recordsOfEval(archive: Archive, damage: DamageList): Records {
  const parse = (member: Member): Json => parseRecord(archive.unpack(member));
  // A log that is unfinished has only its journal.
  const start = archive.members.get('header.json') ?? archive.members.get('_journal/start.json');
  const samples = samplesIn(archive);
  if (!start && samples.length === 0)
    throw new Error(
      'The file is a zip archive, and not an Inspect log. Unpack it and open what is inside.',
    );
  if (archive.isCutOff)
    damage.note(0, 'The archive has no directory. It may be cut off, or still being written.');
  const header = start && damage.tolerate(0, 'The header cannot be read', () => parse(start));
  const read = ({ members }: Sample): Json =>
    /_epoch_\d+\.json$/.test(members[0].name) ? parse(members[0]) : readChunked(members, parse);
  return recordsInOwnFiles(samples, read, objectAt(header));
}
