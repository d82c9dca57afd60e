import type { Item } from '@shared/items';
import type { Chapter } from './document';
import type { Finding } from './findings';
import type { Scope } from './scope';

function standingLimits(scope: Scope): string[] {
  const hasModels = scope.ofKind('model', 'comparison').length > 0;
  const hasBlocks = scope.ofKind('blocks').length > 0;
  const limits = {
    deposit: [
      'Assays, collars and surveys are taken as given. The checks find records that contradict one another; they cannot judge sampling, preparation or laboratory quality.',
      hasModels &&
        'Held-out scores measure the error at the places where holes were drilled, at the size of a sample. Farther from the drilling the error is larger, and it is not measured.',
      hasBlocks &&
        'Estimates are smoother than true grades. Above a high cut-off the block model tends to show more tonnes at a lower grade than selective mining would find.',
      hasBlocks &&
        'No dilution, ore loss, recovery or test of eventual economic extraction is applied. Nothing here is a Mineral Resource or an Ore Reserve until a Competent Person has judged it so.',
    ],
    samples: [
      'Measurements are taken as given. The checks cannot judge sampling or laboratory quality.',
      hasModels &&
        'Held-out scores hold for samples like these. At other sites, in other seasons or outside the range of the inputs, the error is not measured.',
      hasModels &&
        'A model finds what goes with what. It shows no cause, and does not replace an analysis that a permit requires.',
    ],
    photos: [
      'The value that labels each photograph is taken as given.',
      hasModels &&
        'Held-out scores hold for photographs like these. With another camera, light, scale, wetness or rock, the error is not measured.',
      hasModels &&
        'A photograph shows one surface, and only its centre is read. An estimate from it does not replace an assay.',
    ],
  };
  return limits[scope.subject].filter((limit) => limit !== false);
}

/** Every warning that the chapters gave about an item, and any notice of its own that none of them showed. */
export function cautionsOn(item: Item, findings: Finding[]): string[] {
  const notices = findings.flatMap(({ panels }) => panels.filter((panel) => panel.type === 'notice'));
  const own = findings.flatMap((finding) =>
    finding.item === item ? finding.panels.filter((panel) => panel.type === 'notice') : [],
  );
  const cautions = [
    ...(item.outOfDate ? [`It is out of date. ${item.outOfDate}`] : []),
    ...own.filter(({ tone }) => tone === 'warning' || tone === 'error').map(({ text }) => text),
    ...item.notices.filter((notice) => !notices.some(({ text }) => text === notice)),
  ];
  const opening = `${item.name}: `;
  return [...new Set(cautions)].map((text) => (text.startsWith(opening) ? text : opening + text));
}

export function limitsChapter(scope: Scope, findings: Finding[]): Chapter {
  const cautions = scope.items.flatMap((item) => cautionsOn(item, findings));
  return {
    title: 'Limits',
    passages: [
      { blocks: [{ type: 'list', entries: standingLimits(scope) }] },
      { heading: 'Raised by this project', blocks: cautions.length > 0 ? [{ type: 'list', entries: cautions }] : [] },
    ],
  };
}
