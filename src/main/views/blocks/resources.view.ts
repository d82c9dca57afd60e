import { statementPart } from '../../operations/blocks/parts';
import { defineView } from '../view';
import { statementPanels } from './statement-panels';
import { outOfDateNotices } from './subject';

export default defineView({
  id: 'resources',
  title: 'Resources',
  order: 10,
  section: 'resources',
  appliesTo: (item) => item.kind === 'resources',
  async build(item, { project, parameters, forReport }) {
    const statement = await project.read(item, statementPart);
    const cutoffs = [...new Set(statement.rows.map(({ cutoff }) => String(cutoff)))];
    const hasParts = statement.rows.length > cutoffs.length;
    const cutoff =
      hasParts && !forReport ? Number(parameters.choice('cutoff', 'Parts at cut-off', cutoffs)) : undefined;
    // In the report the block model's own, finer curve stands just above.
    const panels = statementPanels(statement, cutoff).filter(({ type }) => !forReport || type !== 'chart');
    return [...outOfDateNotices(item), ...panels];
  },
});
