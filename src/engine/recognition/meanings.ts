import { deniesConcentration, namesAnalyte } from './analytes';
import type { Meaning } from './choices';
import type { Header } from './headers';

const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);
const ID = '(?:id|no|nr|num|number|name|code)';

/** The spellings of each meaning that only one column can have, the surest first. */
const SPELLINGS: [Meaning, RegExp[]][] = [
  [
    'hole',
    [
      whole('holeid|bhid|dhid'),
      whole(`(?:drill|bore|dh)?hole${ID}?|(?:dh|ddh|bh|collar)${ID}|ddh|hid`),
      whole(
        `well${ID}?|(?:id)?(?:sondaje|sondeo|taladro|pozo|furo|trou|sondage|forage|bohrung)|(?:no|номер)?скв(?:ажин[аы])?`,
      ),
    ],
  ],
  [
    'from',
    [
      whole('from|(?:depth|samp|sample|geol|int|interval)from|fromdepth'),
      whole('fr|desde|von|от|(?:start|top)depth|depth(?:start|top|1)'),
    ],
  ],
  [
    'to',
    [
      whole('to|(?:depth|samp|sample|geol|int|interval)to|todepth'),
      whole('hasta|ate|bis|до|(?:bottom|base)depth|depth(?:bottom|base|2)'),
    ],
  ],
  [
    'depth',
    [
      whole('at|(?:max|maximum|total|tot|final|hole|eoh|survey|measured)depth|depth(?:max|total|at|eoh)|eoh|td'),
      whole('depth|sdepth|tdepth|enddepth|depthend|prof|profundidad|profundidade|profondeur|teufe|tiefe|глубина'),
      whole('distance|dist|md|(?:hole|total)length'),
    ],
  ],
  [
    'dip',
    [
      whole('dip'),
      whole(
        '(?:collar|hole|survey|s)dip|dipangle|inc|incl|inclin|inclination|inclinacion|inclinacao|plunge|pendage|buzamiento|manteo|mergulho|neigung|угол|наклон|уголнаклона|уголпадения',
      ),
    ],
  ],
  [
    'azimuth',
    [
      whole('azimuth|azimut|azimute|azim|azi|azm|az|brg|bearing|азимут'),
      whole(
        '(?:collar|hole|survey|s|true|grid|utm|nat|local|orig|corr|corrected)(?:azimuth|azim|azi|az)|(?:azimuth|azi|az)(?:true|grid|utm|corr|corrected)',
      ),
    ],
  ],
  [
    'sample',
    [
      whole(
        `(?:sample|samp|smp)${ID}?|sample(?:identifier|description|tag)|muestra|amostra|echantillon|проба|(?:no|номер)пробы`,
      ),
    ],
  ],
  ['control', [whole('(?:qaqc|qc|qa)(?:type|category|code)?|(?:sample|samp|control|check)(?:type|category|class)')]],
];

/** Spellings that count only in the company of others: `ID` is the hole beside From and To, and otherwise a sample. */
const LOOSE_PAIRS = [
  ['start', 'end'],
  ['top', 'bottom'],
  ['top', 'base'],
  ['de', 'a'],
  ['de', 'ate'],
  ['startdepth', 'enddepth'],
  ['depthstart', 'depthend'],
];
const LOOSE_ID = whole('id|name|siteid|identificationnumber|labid|labno');
const CERTIFICATE_CAPTION = whole('elements?|analytes?|analytesymbol');

const AFFIX = String.raw`(?:collar|coll|utm|mga|amg|gda|nad|wgs|local|mine|grid|nat|orig|best|mid|centre|center|centroid|coordinate|coord|location|loc|pos|pt|dh|hole|zone|z?\d{2,})*`;
const axis = (names: string): RegExp => whole(`(${AFFIX})(${names})(${AFFIX})`);
const EAST = axis('x|xc|xeast(?:ing)?|east(?:ing)?x|easting|east|este|leste|rechtswert|e');
const NORTH = axis('y|yc|ynorth(?:ing)?|north(?:ing)?y|northing|north|norte|hochwert|n');
const UP = axis(
  'z|zc|z(?:rl|elev|elevation)|(?:rl|elev|elevation)z|rl|elevation|elev|elevacion|altitude|cota|hohe|height',
);

const DENSITY =
  /^(?:dry|bulk|insitu|rock)*(?:density|dens|densidad|densidade|densite|sg|bd|dbd|specificgravity)(?:gcm3|gcc|tm3|calc|meas)?$/;
const CODED =
  /^(?:litho?|lithology|rock|rocktype|alt|alteration|weath|weathering|domain|zone|facies|unit|site|station|code|id|no|batch)\d?$/;

/** Where numbers are names: rock codes, domains, sites. */
export const holdsCodes = ({ words, stem }: Header): boolean =>
  CODED.test(stem) || CODED.test(words.at(-1) ?? '') || /(?:lith|rock|zone|domain|alt)(?:code|id)$/.test(stem);

/** Where a negative number is an ordinary measurement. */
export const isSigned = ({ name, words }: Header): boolean =>
  /[δΔ‰]/.test(name) ||
  words.some((word) => /^(?:eh|orp|redox|temp.*|delta.*|d\d+[a-z]+|dd|lat.*|long?|longitude)$/.test(word));

export const isGeographic = ({ stem }: Header): boolean => /^(?:lat|latitude|long?|longitude)(?:wgs84|dd)?$/.test(stem);

function measurementOf(header: Header): Meaning | undefined {
  if (DENSITY.test(header.stem)) return 'density';
  // GD is grain density; gadolinium is Gd.
  if (isSigned(header) || header.name === 'GD' || header.name === 'gd') return undefined;
  if (header.gradeUnit) return deniesConcentration(header.words) ? undefined : 'grade';
  return namesAnalyte(header.words) && !header.lengthUnit ? 'grade' : undefined;
}

/** Whether a cell reads like a column's name, which is how the header is told from the titles above it. */
export function isKnownHeader(header: Header): boolean {
  const patterns = [EAST, NORTH, UP, ...SPELLINGS.flatMap(([, spellings]) => spellings)];
  return header.stem !== '' && (patterns.some((pattern) => pattern.test(header.stem)) || !!measurementOf(header));
}

export interface Meanings {
  /** Undefined where the contents decide between number and text. */
  meanings: (Meaning | undefined)[];
  /** Columns that could as well have had the meaning that another got. */
  rivals: { meaning: Meaning; chosen: string; others: string[] }[];
}

interface AxisColumn {
  index: number;
  /** The grid that it belongs to: "utm" of UTM_East. */
  grid: string;
  /** X goes with Y, and East with North: Y beside Easting and Northing is yttrium. */
  lettered: boolean;
}

function axisColumns(headers: Header[], free: number[], pattern: RegExp): AxisColumn[] {
  return free
    .flatMap((index) => {
      const match = pattern.exec(headers[index].stem);
      return match ? [{ index, grid: match[1] + match[3], lettered: /^[xyz]$/.test(match[2]) }] : [];
    })
    .sort(
      (first, second) =>
        first.grid.length - second.grid.length ||
        first.grid.localeCompare(second.grid) ||
        +second.lettered - +first.lettered,
    );
}

/** Gives each column a meaning by its name. Those in `stated` keep theirs. */
export function recogniseMeanings(headers: Header[], stated: (Meaning | undefined)[]): Meanings {
  const meanings = headers.map((_, index) => stated[index]);
  const rivals: Meanings['rivals'] = [];
  const free = (): number[] => [...headers.keys()].filter((index) => !meanings[index] && !headers[index].gradeUnit);
  const spelled = (pattern: RegExp): number[] => free().filter((index) => pattern.test(headers[index].stem));
  const has = (meaning: Meaning): boolean => meanings.includes(meaning);
  function give(meaning: Meaning, candidates: number[]): void {
    if (has(meaning) || candidates.length === 0) return;
    meanings[candidates[0]] = meaning;
    const [chosen, ...others] = candidates.map((index) => headers[index].name);
    if (others.length > 0) rivals.push({ meaning, chosen, others });
  }

  for (const [top, bottom] of LOOSE_PAIRS) {
    const [tops, bottoms] = [spelled(whole(top)), spelled(whole(bottom))];
    if (tops.length === 0 || bottoms.length === 0 || spelled(/^(?:depth)?from/).length > 0) continue;
    give('from', tops);
    give('to', bottoms);
  }
  for (const [meaning, spellings] of SPELLINGS) for (const pattern of spellings) give(meaning, spelled(pattern));

  const [easts, norths, ups] = [EAST, NORTH, UP].map((pattern) => axisColumns(headers, free(), pattern));
  const partnerOf = (east: AxisColumn): AxisColumn | undefined =>
    norths.find((north) => north.grid === east.grid && north.lettered === east.lettered);
  const paired = easts.filter(partnerOf);
  const indices = (columns: AxisColumn[]): number[] => columns.map(({ index }) => index);
  if (has('x') || has('y')) {
    give('x', indices(easts));
    give('y', indices(norths));
  } else if (paired.length > 0) {
    give('x', indices(paired));
    give('y', [partnerOf(paired[0])!.index]);
  } else if (norths.length === 0) {
    give('x', indices(easts.filter(({ lettered }) => lettered)));
  }
  if (has('x'))
    give(
      'z',
      indices(ups.toSorted((first, second) => +(second.grid === paired[0]?.grid) - +(first.grid === paired[0]?.grid))),
    );

  const downhole = (has('from') && has('to')) || (has('dip') && has('azimuth'));
  give(downhole ? 'hole' : 'sample', spelled(LOOSE_ID));
  if (has('from') && has('sample')) give('control', spelled(whole('type')));
  // On a certificate, the caption of the row of elements stands above the sample ids.
  if (headers.slice(1, 3).some(({ words }) => namesAnalyte(words) && words[0] !== 'grade'))
    give(
      'sample',
      spelled(CERTIFICATE_CAPTION).filter((index) => index === 0),
    );
  if (has('hole') && has('x') && !has('from')) give('depth', spelled(whole('length')));
  return { meanings: meanings.map((meaning, index) => meaning ?? measurementOf(headers[index])), rivals };
}
