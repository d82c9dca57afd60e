import { basename } from 'node:path';
import { version } from '../../../package.json';
import { auditChapter } from './audit';
import type { ReportDocument } from './document';
import { findingChapters, type Finding } from './findings';
import { jorcChapter } from './jorc';
import { limitsChapter } from './limits';
import type { Scope } from './scope';
import { summaryChapter } from './summary';

const SUBTITLES = {
  deposit: 'Grade estimation report',
  samples: 'Sample analysis report',
  photos: 'Report on estimates from photographs',
};

type Cover = Pick<ReportDocument, 'title' | 'logo' | 'paper'> & { author?: string };

export async function assembleReport(
  scope: Scope,
  findings: Finding[],
  { author, ...cover }: Cover,
): Promise<ReportDocument> {
  const date = new Date().toLocaleDateString('en-GB', { dateStyle: 'long' });
  return {
    ...cover,
    subtitle: SUBTITLES[scope.subject],
    byline: [
      ...(author ? [`Prepared by ${author}`] : []),
      date,
      `From ${basename(scope.project.path)}, with Lodecast ${version}`,
    ],
    warning: scope.outOfDate.length > 0 ? 'Holds results that are out of date' : undefined,
    chapters: [
      summaryChapter(scope, findings),
      ...findingChapters(scope, findings),
      limitsChapter(scope, findings),
      ...(scope.ofKind('blocks').length > 0 ? [await jorcChapter(scope, findings)] : []),
      await auditChapter(scope),
    ],
  };
}
