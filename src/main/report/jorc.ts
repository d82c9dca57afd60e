import { cellIndices } from '@engine/blocks/grid';
import { columnsOfKind } from '@engine/blocks/layout';
import type { Item } from '@shared/items';
import { countOf, formatNumber } from '@shared/number-format';
import { readBlocks, statementPart } from '../operations/blocks/parts';
import type { Chapter } from './document';
import type { Finding } from './findings';
import type { Scope } from './scope';
import { headlineOf, leadingModels, markedName, mention } from './summary';

interface BlockFacts {
  dimensions: string;
  estimation: string;
  domains: string;
  classes: string;
}

async function blockFacts({ project }: Scope, item: Item): Promise<BlockFacts> {
  const blocks = await readBlocks(project, item);
  const { grid, maxDistance } = blocks;
  const [lowest, highest] = [grid.count.slice(), [-1, -1, -1]];
  for (const cell of await blocks.cells()) {
    const indices = cellIndices(grid, cell);
    for (let axis = 0; axis < 3; axis++) {
      lowest[axis] = Math.min(lowest[axis], indices[axis]);
      highest[axis] = Math.max(highest[axis], indices[axis]);
    }
  }
  const unit = project.facts.lengthUnit ?? '(length unit not confirmed)';
  const lengths = (values: number[]): string => `${values.map((value) => formatNumber(value)).join(' × ')} ${unit}`;
  const spans = grid.size.map((size, axis) => size * Math.max(0, highest[axis] - lowest[axis] + 1));
  const [bottom, top] = [lowest[2], highest[2] + 1].map((level) => formatNumber(grid.origin[2] + level * grid.size[2]));
  const levelsOf = (kind: 'domain' | 'class'): string => columnsOfKind(blocks, kind)[0]?.levels?.join(', ') ?? '';
  const name = markedName(item);
  const [domains, classes] = [levelsOf('domain'), levelsOf('class')];
  return {
    dimensions:
      `${name}: the blocks span ${lengths(blocks.isPlan ? spans.slice(0, 2) : spans)} along the grid's axes` +
      `${grid.rotation ? `, turned ${grid.rotation}°` : ''}${blocks.isPlan ? '' : `, from elevation ${bottom} to ${top}`}.`,
    estimation: `${mention(item)}. Blocks are ${lengths(grid.size)}; none is estimated farther than ${lengths([maxDistance])} from a sample${item.summary.base ? ', or below the ends of the holes' : ''}.`,
    domains: domains ? `${name} has the domains ${domains}.` : `${name} has no domains.`,
    classes: classes
      ? `${name} marks each block as one of: ${classes}. The marks follow a geometric rule, and are no classification.`
      : `${name} holds each block's distance to the data, and no classes.`,
  };
}

const or = (lines: string[], none: string): string[] => (lines.length > 0 ? lines : [none]);

/** The criteria of Section 3 of the JORC Code's Table 1 (2012 edition), with what the project can say under each. */
export async function jorcChapter(scope: Scope, findings: Finding[]): Promise<Chapter> {
  const blocks = await Promise.all(scope.ofKind('blocks').map((item) => blockFacts(scope, item)));
  const ofBlocks = (key: keyof BlockFacts): string[] => blocks.map((facts) => facts[key]);
  const resources = scope.ofKind('resources');
  const models = leadingModels(scope);
  const prepared = scope
    .ofKind('composites', 'samples')
    .filter((item) => models.some((model) => scope.project.ancestors(model).includes(item)));
  const verdicts = findings
    .filter(({ item, section }) => section === 'validation' && models.includes(item))
    .flatMap((finding) => [
      `${mention(finding.item)}.`,
      ...headlineOf(finding).flatMap((panel) => (panel.type === 'notice' ? panel.text : (panel.note ?? []))),
    ]);
  const sentences = (items: Item[]): string[] => items.map((item) => `${mention(item)}.`);
  const statements = await Promise.all(resources.map((item) => scope.project.read(item, statementPart)));
  const basisOf = (wanted: string, prefix = ''): string[] =>
    statements.flatMap(({ basis }, index) =>
      basis
        .filter(({ label }) => label === wanted)
        .map(({ value }) => `${markedName(resources[index])}: ${prefix}${value}.`),
    );
  const cutoffs = statements.map(({ rows, target, gradeUnit }, index) => {
    const values = [...new Set(rows.map(({ cutoff }) => cutoff))].join(', ');
    return `${markedName(resources[index])}: ${target} at or above ${values} ${gradeUnit}, applied to whole blocks.`;
  });
  const noTable = 'No resource table has been made.';
  const unknown = ['The project holds nothing on this.'];

  const criteria: [string, string[], string][] = [
    [
      'Database integrity',
      [
        `${countOf(scope.ofKind('source').length, 'file')} read and checked by the program; the chapter on data lists what was found and done, and the audit trail their hashes.`,
        ...sentences(scope.ofKind('drillholes')),
      ],
      'Whether the files agree with the original logs and certificates.',
    ],
    ['Site visits', unknown, 'Visits made, or why none was.'],
    [
      'Geological interpretation',
      [...sentences(scope.ofKind('surface', 'geology')), ...ofBlocks('domains')],
      'Confidence in the interpretation, its alternatives, and what controls continuity.',
    ],
    ['Dimensions', ofBlocks('dimensions'), 'The strike, width and depth of the mineralisation itself.'],
    [
      'Estimation and modelling techniques',
      [
        ...sentences(prepared),
        ...(prepared.some(({ operation }) => operation === 'top-cut')
          ? []
          : ['No top-cut was applied in this project.']),
        ...sentences(models),
        ...ofBlocks('estimation'),
        ...basisOf('Unassayed core'),
        'The chapters on methods and on block model checks give the parameters and the comparison of blocks with samples.',
      ],
      'Whether the method, block size and treatment of extreme grades suit the deposit; by-products, deleterious elements, earlier estimates and reconciliation.',
    ],
    ['Moisture', ['Densities are taken to be dry, so any tonnes are dry.'], 'How moisture was determined.'],
    ['Cut-off parameters', or(cutoffs, noTable), 'The basis of the cut-off.'],
    [
      'Mining factors or assumptions',
      ['No dilution, ore loss or least mining width is applied.', ...basisOf('Limits', 'limits on the volume: ')],
      'The mining method, and the prospects of eventual economic extraction.',
    ],
    [
      'Metallurgical factors or assumptions',
      ['None is applied: metal is in place, not recovered.'],
      'Processing and recovery.',
    ],
    ['Environmental factors or assumptions', unknown, 'Disposal of waste and residues, and its effects.'],
    [
      'Bulk density',
      or(basisOf('Density'), noTable),
      'How density was measured or assumed, and how representative it is.',
    ],
    [
      'Classification',
      [...ofBlocks('classes'), ...basisOf('Class spacings', 'by drill spacing, ')],
      'The categories, and their basis.',
    ],
    ['Audits or reviews', unknown, 'Any that were made, and their results.'],
    [
      'Discussion of relative accuracy and confidence',
      [
        ...verdicts,
        'These scores are local and at the size of a sample. No confidence limit on tonnes or metal is calculated.',
      ],
      'What they mean for the estimate, globally and locally, and any comparison with production.',
    ],
  ];
  const text =
    'The facts below come from the project, under the criteria of Section 3 of Table 1 of the JORC Code (2012 edition). They are material for a Competent Person, whose judgements are not given here. This report does not claim to comply with the Code.';
  const columns = ['Criterion', 'Facts from the project', 'Left to the Competent Person'].map((title) => ({ title }));
  const rows = criteria.map(([criterion, facts, judgement]) => [criterion, facts.join('\n'), judgement]);
  return {
    title: 'Facts for JORC Table 1, Section 3',
    appendix: true,
    passages: [
      {
        blocks: [
          { type: 'paragraph', text },
          { type: 'table', title: 'Estimation and reporting', columns, rows },
        ],
      },
    ],
  };
}
