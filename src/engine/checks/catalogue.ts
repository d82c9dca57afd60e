export type Severity = 'warning' | 'note';

export interface CheckEntry {
  title: string;
  /** A warning may change a result and wants a look; a note only keeps the record. */
  severity: Severity;
  /** What can be done, each with the words that report it. The first is the default. */
  remedies: Record<string, string>;
}

const KEEP = { keep: 'Kept' };
const SET_ASIDE = { 'set-aside': 'Set aside' };
const MISSING = { missing: 'The value is taken as missing' };

const warning = (title: string, remedies: CheckEntry['remedies'] = {}): CheckEntry => ({
  title,
  severity: 'warning',
  remedies,
});
const note = (title: string, remedies: CheckEntry['remedies'] = {}): CheckEntry => ({
  title,
  severity: 'note',
  remedies,
});

/** Everything that reading and checking can find. Projects store these ids, so they never change. */
export const CHECKS = {
  layout: note('Titles and unit rows'),
  encoding: note('Text that may be garbled'),
  'not-data': note('Totals, remarks and repeated headers', { ...SET_ASIDE, ...KEEP }),
  misaligned: warning('Rows that do not fit the header', { ...SET_ASIDE, ...KEEP }),
  'short-row': warning('Rows that end early', { keep: 'Kept, with its last fields empty', ...SET_ASIDE }),
  'rival-columns': warning('Columns with the same meaning'),
  thousands: note('Thousands separators'),
  'bad-value': warning('Unreadable and negative values', { ...MISSING, ...SET_ASIDE }),
  'over-limit': note('Over-limit grades taken from a second assay', KEEP),
  corrected: note('Cells that you corrected'),
  row: note('Rows that you set aside', { ...KEEP, ...SET_ASIDE }),
  units: warning('Units'),
  bearings: note('Quadrant bearings'),
  'dip-sign': note('Sign of the dips'),
  incomplete: warning('Rows with no hole, depth or position', SET_ASIDE),
  'implied-hole': note('Holes named on their first row only', { keep: 'Taken as the hole above', ...SET_ASIDE }),
  'no-position': warning('Samples with no position', { ...KEEP, ...SET_ASIDE }),
  spelling: note('Hole ids with other spaces or letter case', { match: 'Matched to the collar', ...SET_ASIDE }),
  'similar-id': warning('Hole ids that only resemble a collar’s', { ...SET_ASIDE, match: 'Matched to the collar' }),
  'similar-codes': note('Codes spelt in more than one way', {
    merge: 'Merged with the usual spelling',
    keep: 'Kept apart',
  }),
  orphan: warning('Rows with no collar', SET_ASIDE),
  'duplicate-collar': warning('Duplicate hole ids', {
    first: 'Set aside; the first is used',
    last: 'Set aside; the last is used',
  }),
  'shared-position': note('Collars at one position', { ...KEEP, ...SET_ASIDE }),
  'far-collar': warning('Collars far from the rest', { ...KEEP, ...SET_ASIDE }),
  'no-intervals': note('Holes with no intervals'),
  superseded: note('Rows replaced by a later file', SET_ASIDE),
  'duplicate-station': warning('Survey stations at one depth', {
    first: 'Set aside; the first is used',
    last: 'Set aside; the last is used',
  }),
  'missing-survey': warning('Holes with no survey'),
  'no-collar-station': note('Surveys that start below the collar'),
  'upward-hole': note('Holes that go up', { ...KEEP, flip: 'Turned downward' }),
  'impossible-angle': warning('Impossible angles', SET_ASIDE),
  'wrapped-azimuth': note('Negative azimuths', { keep: 'Read as 360° more', ...SET_ASIDE }),
  reversal: warning('Stations that turn the hole back', { ...SET_ASIDE, ...KEEP }),
  dogleg: warning('Sharp doglegs', { ...KEEP, ...SET_ASIDE }),
  'deep-station': note('Survey stations past the hole’s end', { ...KEEP, ...SET_ASIDE }),
  reversed: warning('Reversed intervals', { ...SET_ASIDE, swap: 'From and to are swapped' }),
  'no-length': warning('Intervals with no length or a negative depth', SET_ASIDE),
  'past-end': warning('Intervals past the hole’s end', { ...KEEP, trim: 'Cut at the hole’s end', ...SET_ASIDE }),
  overlap: warning('Overlaps', {
    shorter: 'the shorter interval counts',
    longer: 'the longer interval counts',
    first: 'the first row counts',
    last: 'the last row counts',
  }),
  gap: note('Gaps'),
  control: note('Standards, blanks and duplicates', { ...SET_ASIDE, ...KEEP }),
  'duplicate-sample': warning('Duplicate sample ids', { ...KEEP, ...SET_ASIDE }),
  'repeat-result': note('Repeated laboratory results', {
    first: 'Set aside; the first is used',
    last: 'Set aside; the last is used',
  }),
  'orphan-result': warning('Results with no interval', SET_ASIDE),
  'no-result': warning('Samples with no result', { keep: 'Kept, unassayed', ...SET_ASIDE }),
  'over-100': warning('Grades above 100%', { ...MISSING, ...KEEP, ...SET_ASIDE }),
  outlier: warning('Suspect outliers', { ...KEEP, ...MISSING, ...SET_ASIDE }),
} satisfies Record<string, CheckEntry>;

export type Check = keyof typeof CHECKS;

/** A project from a later release may hold a check that this one does not know. */
export const checkEntry = (id: string): CheckEntry => (Object.hasOwn(CHECKS, id) ? CHECKS[id as Check] : warning(id));
