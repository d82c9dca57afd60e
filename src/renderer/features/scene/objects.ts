import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Box3,
  Box3Helper,
  Mesh,
  MeshLambertMaterial,
  Plane,
  Points,
  PointsMaterial,
  Vector3,
  type Material,
  type Object3D,
} from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';
import type { ColourScale } from '@shared/chart';
import { colourFunction, paletteColour, rgbOf, type ChartTheme } from '@shared/charts/colours';
import type { Scene, SceneBlocks, SceneSlice, SceneSurface, SceneTraces } from '@shared/scene';

export const surfaceColour = (index: number, theme: ChartTheme): string => paletteColour(3 + index, theme);

/** Each value's colour, once for each of its vertices. */
function vertexColours(
  values: Float32Array,
  vertices: number,
  scale: ColourScale | undefined,
  theme: ChartTheme,
): Float32Array {
  const grey = rgbOf(theme.muted);
  const colourOf = scale ? colourFunction(scale, theme) : () => grey;
  const colours = new Float32Array(3 * vertices * values.length);
  for (let index = 0, at = 0; index < values.length; index++) {
    const colour = colourOf(values[index]);
    for (let channel = 0; channel < 3 * vertices; channel++) colours[at++] = colour[channel % 3] / 255;
  }
  return colours;
}

function geometryOf(positions: Float32Array, colours?: Float32Array, triangles?: Uint32Array): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  if (colours) geometry.setAttribute('color', new BufferAttribute(colours, 3));
  return triangles ? geometry.setIndex(new BufferAttribute(triangles, 1)) : geometry;
}

const MOST_WIDE_LINES = 10_000;
const SEE_THROUGH = { side: DoubleSide, flatShading: true, transparent: true, depthWrite: false };
const TWO_TRIANGLES = [0, 1, 2, 0, 2, 3];

function blockMesh({ corners, values, colour }: SceneBlocks, theme: ChartTheme): Mesh {
  const triangles = new Uint32Array(6 * values.length);
  for (let at = 0; at < triangles.length; at++) triangles[at] = 4 * Math.floor(at / 6) + TWO_TRIANGLES[at % 6];
  const geometry = geometryOf(corners, vertexColours(values, 4, colour, theme), triangles);
  return new Mesh(geometry, new MeshLambertMaterial({ vertexColors: true, flatShading: true }));
}

function traceObject(
  { positions, values, colour, arePoints }: SceneTraces,
  theme: ChartTheme,
  clippingPlanes: Plane[],
  thin: boolean,
): Object3D {
  const colours = vertexColours(values, arePoints ? 1 : 2, colour, theme);
  if (arePoints) {
    const size = values.length > 5000 ? 3 : 7;
    return new Points(
      geometryOf(positions, colours),
      new PointsMaterial({ size, sizeAttenuation: false, vertexColors: true, clippingPlanes }),
    );
  }
  // A wide line is a small mesh for each sample, which takes seconds where the processor does the drawing.
  if (thin)
    return new LineSegments(
      geometryOf(positions, colours),
      new LineBasicMaterial({ vertexColors: true, clippingPlanes }),
    );
  const geometry = new LineSegmentsGeometry().setPositions(positions).setColors(colours);
  return new LineSegments2(geometry, new LineMaterial({ linewidth: 2.5, vertexColors: true, clippingPlanes }));
}

function surfaceMesh({ positions, triangles, isFaint }: SceneSurface, color: string, clippingPlanes: Plane[]): Mesh {
  const look = { ...SEE_THROUGH, color, opacity: isFaint ? 0.12 : 0.5 };
  return new Mesh(geometryOf(positions, undefined, triangles), new MeshLambertMaterial({ ...look, clippingPlanes }));
}

/** The slicing plane as a faint sheet, trimmed to the box. */
function sliceSheet({ normal, offset }: SceneSlice, box: Box3, color: string): Mesh {
  const facing = new Vector3(...normal);
  const reach = box.getSize(new Vector3()).length();
  const across = new Vector3(0, 0, 1).cross(facing);
  if (across.lengthSq() < 0.5) across.set(1, 0, 0);
  const up = facing.clone().cross(across);
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].flatMap(([right, top]) =>
    facing
      .clone()
      .multiplyScalar(offset)
      .addScaledVector(across, right * reach)
      .addScaledVector(up, top * reach)
      .toArray(),
  );
  const clippingPlanes = [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((sign) => new Plane(new Vector3().setComponent(axis, sign), box.max.getComponent(axis) + 1e-4 * reach)),
  );
  const look = { ...SEE_THROUGH, color, opacity: 0.1 };
  const geometry = geometryOf(Float32Array.from(corners), undefined, Uint32Array.from(TWO_TRIANGLES));
  return new Mesh(geometry, new MeshLambertMaterial({ ...look, clippingPlanes }));
}

export interface Drawn {
  group: Group;
  /** Two triangles for each face, in the scene's order. */
  blocks?: Mesh;
}

export function draw(scene: Scene, theme: ChartTheme): Drawn {
  const { slice, traces } = scene;
  const half = new Vector3(...scene.halfSize);
  const box = new Box3(half.clone().negate(), half);
  // With no slice the plane lies out of reach: another number of planes would compile every shader again.
  const kept = [new Plane(new Vector3(...(slice?.normal ?? [0, 0, 1])).negate(), slice?.offset ?? 1e12)];
  const blocks = scene.blocks && blockMesh(scene.blocks, theme);
  const objects = [
    new Box3Helper(box, theme.axis),
    blocks,
    traces && traceObject(traces, theme, kept, blocks !== undefined || traces.values.length > MOST_WIDE_LINES),
    ...scene.surfaces.map((surface, index) => surfaceMesh(surface, surfaceColour(index, theme), kept)),
    slice && sliceSheet(slice, box, theme.palette[0]),
  ];
  return { group: new Group().add(...objects.filter((object) => object !== undefined)), blocks };
}

export function dispose({ group }: Drawn): void {
  for (const object of group.children as LineSegments<BufferGeometry, Material>[]) {
    object.geometry.dispose();
    object.material.dispose();
  }
}
