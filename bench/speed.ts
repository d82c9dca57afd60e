// Speed beside the peers, and the time and memory of large jobs. docs/speed.md holds one run.
// npm run bench -- [--only kriging,knn] [--scale 0.1]
import { cpus, loadavg, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { geometricMean } from './accuracy-support';
import { approximations, approximationTable } from './approximations';
import { guideSteps } from './size-guide';
import { jobSteps } from './size-jobs';
import { walks, walkTable } from './size-product';
import { bytesText, type SizeRow } from './size-support';
import { windowSteps } from './size-window';
import { geostatsRaces } from './speed-geostats';
import { learnerRaces } from './speed-learners';
import { networkRaces, wasmRaces } from './speed-networks';
import { CORES, peerVersions } from './speed-peers';
import { markdownTable, secondsText, type Ratio } from './speed-support';

const { values } = parseArgs({ options: { only: { type: 'string' }, scale: { type: 'string', default: '1' } } });
const scale = Number(values.scale);

interface Section {
  names: string[];
  print(names: string[]): Promise<void>;
}

function section<Row>(
  title: string,
  steps: Record<string, (scale: number) => Promise<Row[]>>,
  show: (rows: Row[]) => string,
): Section {
  return {
    names: Object.keys(steps),
    async print(names) {
      const rows: Row[] = [];
      for (const name of names) {
        console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${name}`);
        try {
          rows.push(...(await steps[name](scale)));
        } catch (error) {
          console.log(`FAILED: ${name}: ${String(error)}`);
          process.exitCode = 1;
        }
      }
      if (rows.length > 0) console.log(`\n## ${title}\n\n${show(rows)}`);
    },
  };
}

function ratioTable(rows: Ratio[]): string {
  if (rows.some(({ accuracy }) => !accuracy.equal)) process.exitCode = 1;
  const cells = rows.map(({ work, peer, ours, theirs, target, accuracy }) => [
    work,
    peer,
    secondsText(ours),
    secondsText(theirs),
    `${(theirs / ours).toFixed(2)}×`,
    `${target}×${theirs / ours < target ? ', **short**' : ''}`,
    `${accuracy.equal ? '' : '**UNEQUAL**: '}${accuracy.text}`,
  ]);
  const mean = geometricMean(rows.map(({ ours, theirs }) => theirs / ours));
  const table = markdownTable(['Work', 'Peer', 'Lodecast', 'Peer’s time', 'Ratio', 'Target', 'Accuracy'], cells);
  return `${table}\n\nGeometric mean of the ratios: **${mean.toFixed(2)}×**.`;
}

function sizeTable(rows: SizeRow[]): string {
  const cells = rows.map(({ work, through, seconds, bytes = 0, limit }) => {
    const short = limit && (seconds > limit.seconds || bytes > (limit.bytes ?? Infinity));
    const target = limit ? [secondsText(limit.seconds), bytesText(limit.bytes), short && '**short**'] : [];
    return [work, through, secondsText(seconds), bytesText(bytes), target.filter(Boolean).join(', ')];
  });
  return markdownTable(['Work', 'Through', 'Time', 'Peak memory', 'Target'], cells);
}

const sections: Record<string, Section> = {
  speed: section('Against the peers', { ...geostatsRaces, ...learnerRaces, ...networkRaces }, ratioTable),
  wasm: section('Without native TensorFlow', wasmRaces, ratioTable),
  size: section('Large jobs', jobSteps, sizeTable),
  product: section('The whole job', walks, walkTable),
  approximations: section('Large tables', approximations, approximationTable),
  window: section('The window', windowSteps, sizeTable),
  guide: section('The guided path', guideSteps, sizeTable),
};

const known = Object.entries(sections).flatMap(([group, { names }]) => [group, ...names]);
const wanted = values.only?.split(',') ?? known;
if (!wanted.every((name) => known.includes(name)) || !(scale > 0 && scale <= 1)) {
  console.error(`--scale is above 0 and at most 1. --only takes any of: ${known.join(', ')}`);
  process.exit(2);
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${CORES} cores of ${cpus()[0].model}, ${memory}, Node ${process.versions.node}; load ${loadavg()[0]} at the start.`,
);
console.log(`Peers: ${peerVersions()}.`);
if (scale < 1) console.log(`All work is cut to ${scale} of the size that its row names, so the targets do not apply.`);
for (const [group, each] of Object.entries(sections)) {
  await each.print(each.names.filter((name) => wanted.includes(group) || wanted.includes(name)));
}
console.log(`\nThe run took ${process.uptime().toFixed(0)} s.`);
// The thread pool would keep the process alive.
process.exit();
