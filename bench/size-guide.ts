// The guided path through the window on each real deposit, from the dropped files to the PDF, with every default.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver } from '../test/e2e/driver';
import { dataPath } from './accuracy-support';
import { together, type SizeRow, type SizeStep } from './size-support';
import { costIn, inWindow } from './window-support';

const through = 'window';
const FIVE_MINUTES = { seconds: 300 };

/** What the files do not say, and the user must: the label to choose for each field. */
type Answers = Record<string, string | RegExp>;

function stepsOf(app: Driver, files: string[], answers: Answers): Record<string, () => Promise<void>> {
  const begin = (invitation: string): Promise<void> => app.button(`${invitation}…`).first().click().then(app.drawn);
  async function runForms(invitation: string, sequel?: string): Promise<void> {
    await begin(invitation);
    await app.run();
    if (!sequel) return;
    await app.page.getByRole('heading', { name: sequel, exact: true }).waitFor();
    await app.run();
  }
  return {
    async 'import and confirm the units'() {
      await app.drop(files).then(app.settle);
      await begin('Confirm units');
      for (const [key, label] of Object.entries(answers)) await app.choose(key, label);
      await app.type('density', '2.8');
      await app.run();
    },
    'composite and top-cut': () => runForms('Composite and top-cut', 'Top-cut'),
    'compare five methods and keep the best': () => runForms('Compare methods'),
    'estimate blocks and tabulate resources': () => runForms('Estimate blocks', 'Tabulate resources'),
    async 'explain and write the report'() {
      await app.answerSaveDialog(join(app.folder, 'report.pdf'));
      await runForms('Write the report');
      await app.button('Open the PDF').waitFor();
    },
  };
}

/** Real data have one size, so the scale is not used. */
const guidedPath =
  (title: string, name: string, answers: Answers): SizeStep =>
  () => {
    const folder = dataPath(`drillholes/${name}`);
    const files = readdirSync(folder).flatMap((file) => (file.endsWith('.csv') ? join(folder, file) : []));
    return inWindow(async (app) => {
      const rows: SizeRow[] = [];
      for (const [step, work] of Object.entries(stepsOf(app, files, answers))) {
        const { seconds, bytes } = await costIn(app, work);
        rows.push({ work: `${title}: ${step}`, through, seconds, bytes });
      }
      return [...rows, { work: `${title}: from files to report`, through, ...together(rows), limit: FIVE_MINUTES }];
    });
  };

export const guideSteps: Record<string, SizeStep> = {
  'guide-wolfpass': guidedPath('Wolf Pass', 'wolfpass', { unit: 'metres', unsampled: 'Left out' }),
  'guide-babbitt': guidedPath('Babbitt', 'babbitt', { unit: 'feet', unsampled: 'Counts as 0', 'gradeUnit.CU': '%' }),
  'guide-copper-creek': guidedPath('Copper Creek', 'copper-creek', { unit: 'metres', unsampled: 'Counts as 0' }),
};
