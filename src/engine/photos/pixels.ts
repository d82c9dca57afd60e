import { z } from 'zod';
import { LodecastError } from '@shared/errors';
import type { ImageColumn } from '@shared/table';

/** A crop is this many pixels a side, row by row from the top, with a byte each for red, green and blue. */
export const CROP_SIDE = 64;
export const CROP_PIXELS = CROP_SIDE ** 2;
export const CROP_BYTES = 3 * CROP_PIXELS;

export function cropAt({ pixels }: Pick<ImageColumn, 'pixels'>, row: number): Uint8Array {
  return pixels.subarray(row * CROP_BYTES, (row + 1) * CROP_BYTES);
}

/** The crops of a method's inputs, end to end. */
export function picturesOf({ images }: { images?: ImageColumn }): Uint8Array {
  if (images?.side === CROP_SIDE) return images.pixels;
  throw new LodecastError(
    'bad-settings',
    'This network reads pixels. Train it on a photo set, with the image as input.',
  );
}

/** The flips and quarter turns of a square. */
export const SYMMETRIES = 8;

/** The pixel that a symmetry brings to this place. Bit 4 swaps the axes; then bit 1 mirrors across and bit 2 down. */
export function sourcePixel(across: number, down: number, symmetry: number): number {
  const [column, row] = symmetry & 4 ? [down, across] : [across, down];
  return (symmetry & 2 ? CROP_SIDE - 1 - row : row) * CROP_SIDE + (symmetry & 1 ? CROP_SIDE - 1 - column : column);
}

export function turned(crop: Uint8Array, symmetry: number): Uint8Array {
  return crop.map((_, byte) => {
    const pixel = Math.floor(byte / 3);
    return crop[3 * sourcePixel(pixel % CROP_SIDE, Math.floor(pixel / CROP_SIDE), symmetry) + (byte % 3)];
  });
}

/** Luma, after ITU-R BT.601. */
export function greyAt(pixels: Uint8Array, pixel: number): number {
  return 0.001 * (299 * pixels[3 * pixel] + 587 * pixels[3 * pixel + 1] + 114 * pixels[3 * pixel + 2]);
}

export const toneSchema = z.object({ mean: z.number(), spread: z.number() });
export type Tone = z.infer<typeof toneSchema>;

/** The mean grey of some pictures, and its standard deviation, which is at least one level. */
export function toneOf(pixels: Uint8Array): Tone {
  const count = pixels.length / 3;
  let [sum, squares] = [0, 0];
  for (let pixel = 0; pixel < count; pixel++) {
    const grey = greyAt(pixels, pixel);
    sum += grey;
    squares += grey * grey;
  }
  return { mean: sum / count, spread: Math.sqrt(Math.max(1, squares / count - (sum / count) ** 2)) };
}
