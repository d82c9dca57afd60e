import { rowOfCell, type Triple } from '@engine/blocks/grid';
import { locatedRows } from '@engine/statistics/table-weights';
import { blockSection } from '@engine/viewing/block-section';
import { dot, outlineOn, PLAN, pointOnPlane, reachAlong, verticalAlong, type Plane } from '@engine/viewing/plane';
import { gather } from '@shared/arrays';
import type { Axis, Layer } from '@shared/chart';
import { countOf, formatNumber } from '@shared/number-format';
import type { ChartPanel, Panel } from '@shared/panels';
import { coordinateColumns, findColumn, type Table } from '@shared/table';
import { nothingToShow, thinned } from '../study/subject';
import { defineView, type Parameters } from '../view';
import { blockScale, chooseColouring, colouringBy, type Colouring } from './colouring';
import { blockPanels, neighbourTable, samplesAround } from './picked-block';
import { hasPlace, readPlace, type Place } from './place';
import { chooseOrientation, choosePlane, CUTS, stackOf, usualAzimuth, type Stack } from './slicing';

const MOST_POINTS = 20_000;
const COMPASS = ['north', 'east', 'south', 'west'];
const COORDINATES = ['Easting', 'Northing', 'Elevation'];

/** A plane with the names of its axes. Along an oblique one, distance counts from the item's left edge. */
interface Sheet {
  plane: Plane;
  title: string;
  x: Axis;
  y: Axis;
  toChart: (along: number) => number;
  fromChart: (x: number) => number;
}

function sheetOf({ corners, lengthUnit: unit, isFlat, blocks }: Place, plane: Plane): Sheet {
  const worldAxis = (direction: Triple): number => direction.findIndex((part) => Math.abs(part) === 1);
  const [across, up, normal] = [plane.across, plane.up, plane.normal].map(worldAxis);
  const [left, right] = reachAlong(plane.across, corners);
  const [bottom, top] = reachAlong(plane.up, corners);
  const [sign, start] = across >= 0 ? [plane.across[across], 0] : [1, left];
  const toChart = (along: number): number => sign * (along - start);
  const air = blocks ? 0 : 0.03 * Math.max(right - left, top - bottom);
  const [min, max] = [toChart(left - air), toChart(right + air)].sort((first, second) => first - second);

  const azimuth = (Math.atan2(plane.across[0], plane.across[1]) * (180 / Math.PI) + 360) % 360;
  const at = (value: number): string => formatNumber(value, right - left > 50 ? 1 : 4);
  const [east, north] = pointOnPlane(plane, left, 0);
  const where =
    normal >= 0
      ? `at ${COORDINATES[normal].toLowerCase()} ${at(plane.offset * plane.normal[normal])}`
      : `from ${at(east)} E, ${at(north)} N`;
  const facing = (azimuth + 270) % 360;
  const section = `Section ${where}, looking ${COMPASS[facing / 90] ?? `to ${formatNumber(facing)}°`}`;
  return {
    plane,
    title: isFlat ? 'Plan' : normal === 2 ? `Plan ${where}` : section,
    x: { title: COORDINATES[across] ?? `Distance along ${formatNumber(azimuth)}°`, unit, min, max, inverted: sign < 0 },
    y: { title: COORDINATES[up], unit, min: bottom - air, max: top + air },
    toChart,
    fromChart: (x) => sign * x + start,
  };
}

function samplesNear(
  samples: Table,
  { plane, toChart }: Sheet,
  colouring: Colouring,
  reach: number,
): { layer: Layer; note: string } {
  const [east, north, up] = coordinateColumns(samples).map(({ values }) => values);
  const along = (axis: Triple, row: number): number => dot(axis, east[row], north[row], up?.[row] ?? 0);
  const near = locatedRows(samples).filter((row) => Math.abs(along(plane.normal, row) - plane.offset) <= reach);
  const rows = thinned(near, MOST_POINTS);
  const x = Float64Array.from(rows, (row) => toChart(along(plane.across, row)));
  const y = Float64Array.from(rows, (row) => along(plane.up, row));
  const within = Number.isFinite(reach)
    ? ` within ${`${formatNumber(reach)} ${coordinateColumns(samples)[0].unit ?? ''}`.trim()}`
    : '';
  const thinning = rows.length < near.length ? `an even ${formatNumber(rows.length)} of ` : '';
  return {
    layer: {
      type: 'points',
      x,
      y,
      values: colouring.scale && gather(colouring.values, rows),
      colour: 'muted',
      size: rows.length > 1000 ? 3.5 : rows.length > 400 ? 5 : 7,
    },
    note: `Dots are ${thinning}the ${countOf(near.length, 'sample')}${within}.`,
  };
}

function sectionChart(place: Place, sheet: Sheet, colouring: Colouring | undefined, reach: number): ChartPanel {
  const { blocks, samples, surfaces } = place;
  const [layers, notes]: [Layer[], string[]] = [[], []];
  if (blocks) {
    const { x, y, widths, height, rows, isThinned } = blockSection(blocks.model.grid, blocks.cells, sheet.plane);
    layers.push({
      type: 'cells',
      // Typed arrays reach the window many times faster than plain ones.
      x: Float64Array.from(x, sheet.toChart),
      y: Float64Array.from(y),
      width: Float32Array.from(widths),
      height,
      values: Float32Array.from(rows, (row) => blocks.values[row]),
    });
    if (rows.length === 0) notes.push('No block is estimated on this slice.');
    if (isThinned)
      notes.push('There are more blocks than the chart has room for, so evenly spaced ones stand for the rest.');
  }
  for (const [index, { name, vertices, triangles }] of place.isFlat ? [] : surfaces.entries()) {
    const { x, y } = outlineOn(sheet.plane, vertices, triangles);
    if (x.length > 0)
      layers.push({
        type: 'line',
        name,
        colour: 3 + index,
        x: Float64Array.from(x, sheet.toChart),
        y: Float64Array.from(y),
      });
  }
  if (samples && colouring) {
    const { layer, note } = samplesNear(samples, sheet, colouring, reach);
    layers.push(layer);
    notes.push(blocks && colouring.scale ? note.replace(/\.$/, ', on the same colour scale.') : note);
  }
  const colour = blocks ? blockScale(blocks.column) : colouring?.scale;
  const chart = { x: sheet.x, y: sheet.y, equalScale: true, colour, layers };
  return { type: 'chart', title: sheet.title, note: notes.join(' '), wide: true, tall: true, chart };
}

/** Over blocks, samples are coloured only where they measure what the blocks estimate. */
function colouringOf({ blocks, samples }: Place, parameters: Parameters): Colouring | undefined {
  if (!samples) return undefined;
  if (!blocks) return chooseColouring(samples, parameters, 'Colour');
  const { kind, target } = blocks.column;
  const measured = kind === 'estimate' && target ? findColumn(samples, target) : undefined;
  return colouringBy(samples, measured?.kind === 'number' ? measured : undefined);
}

/** Half a slice; across thin vertical slices of blocks, far enough to catch the nearest holes. */
function usualReach({ blocks }: Place, { step, plane }: Stack): number {
  const isVertical = plane(1).normal[2] === 0;
  return Number(Math.max(step / 2, blocks && isVertical ? blocks.model.maxDistance / 3 : 0).toPrecision(2));
}

async function pickedPanels(place: Place, sheet: Sheet, [x, y]: [number, number], chart: ChartPanel): Promise<Panel[]> {
  const { blocks, samples } = place;
  const point = pointOnPlane(sheet.plane, sheet.fromChart(x), y);
  chart.chart.layers.push({ type: 'rule', axis: 'x', at: x, colour: 3 }, { type: 'rule', axis: 'y', at: y, colour: 3 });
  if (!blocks) return samples ? [neighbourTable(samples, samplesAround(samples, point), 'Nearest samples')] : [];
  const row = rowOfCell(blocks.cells, blocks.frame.cellAt(...point));
  return row >= 0
    ? blockPanels(place, blocks, row)
    : nothingToShow('No block is estimated here. Click a coloured one.');
}

export default defineView({
  id: 'section',
  title: 'Sections',
  order: 60,
  section: 'sections',
  steppedBy: 'slice',
  appliesTo: hasPlace,
  async build(item, { project, parameters, forReport }) {
    if (forReport && item.kind !== 'blocks') return [];
    const place = await readPlace(project, item, parameters);
    if (!place) return nothingToShow('This table has no coordinates, so it has no plan or section.');
    const colouring = colouringOf(place, parameters);
    if (forReport) {
      const verticals = [0, 90].map((turn) => verticalAlong(usualAzimuth(place) - turn));
      return [PLAN, ...(place.isFlat ? [] : verticals)].map((orientation) => {
        const stack = stackOf(place, orientation);
        const reach = place.isFlat ? Infinity : usualReach(place, stack);
        return sectionChart(place, sheetOf(place, stack.plane(stack.richest)), colouring, reach);
      });
    }

    const cut = place.isFlat
      ? 'plan'
      : parameters.choice('cut', 'View', CUTS, place.blocks || item.kind === 'samples' ? 'plan' : 'vertical');
    const stack = stackOf(place, chooseOrientation(cut, place, parameters));
    const sheet = sheetOf(place, choosePlane(stack, parameters));
    const reach =
      place.isFlat || !place.samples
        ? Infinity
        : parameters.number('within', 'Samples within', usualReach(place, stack), { min: 0, unit: place.lengthUnit });
    const chart: ChartPanel = { ...sectionChart(place, sheet, colouring, reach), pick: 'point' };
    const point = parameters.picked('point');
    if (!point) chart.note += ` Click ${place.blocks ? 'a block for its values and' : 'for'} the nearest samples.`;
    return [chart, ...(point ? await pickedPanels(place, sheet, point, chart) : [])];
  },
});
