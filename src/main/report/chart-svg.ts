import type { Chart } from '@shared/chart';
import { LIGHT_THEME, type ChartTheme } from '@shared/charts/colours';
import type { Size } from '@shared/charts/frame';
import { chartOptions } from '@shared/charts/options';

/** The chart as the window draws it, in vectors and without a window. */
export async function chartSvg(chart: Chart, size: Size, theme: ChartTheme = LIGHT_THEME): Promise<string> {
  const echarts = await import('echarts');
  const drawing = echarts.init(null, null, { renderer: 'svg', ssr: true, ...size });
  try {
    drawing.setOption({ ...chartOptions(chart, { ...theme, bleed: 0.7 }, size), backgroundColor: theme.background });
    return drawing.renderToSVGString().replace(NOT_IN_XML, '');
  } finally {
    drawing.dispose();
  }
}

/** Control characters, which a name can bring along from a file. */
const NOT_IN_XML = /(?![\t\n\r])\p{Cc}/gu;
