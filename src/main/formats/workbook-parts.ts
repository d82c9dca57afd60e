import { unzipSync } from 'fflate';
import { Parser } from 'saxen';
import { LodecastError } from '@shared/errors';

/** About a million rows of 35 columns. */
const MOST_PART_BYTES = 1.3e9;
const CHUNK_BYTES = 1 << 16;

export type Attributes = Record<string, string | undefined>;

/** Elements are named without their prefix. The values of attributes are as written, until `decode` is applied. */
export interface PartVisitor {
  open?(name: string, attributes: () => Attributes, decode: (text: string) => string): void;
  text?(text: string): void;
  close?(name: string): void;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Walks one XML file of a workbook, a piece at a time: a long sheet is more text than one string can hold. */
export function visitPart(label: string, workbook: Uint8Array, path: string, visitor: PartVisitor): boolean {
  const [bytes] = Object.values(
    unzipSync(workbook, {
      filter({ name, originalSize }) {
        if (name.toLowerCase() !== path.toLowerCase()) return false;
        if (originalSize <= MOST_PART_BYTES) return true;
        throw new LodecastError('too-large', `${label} has a sheet too large to read. Save that sheet as CSV.`);
      },
    }),
  );
  if (!bytes) return false;
  const parser = new Parser()
    .on('openTag', (name, attributes, decode) => visitor.open?.(localName(name), attributes, decode))
    .on('text', (text, decode) => visitor.text?.(decode(text)))
    .on('cdata', (text) => visitor.text?.(text))
    .on('closeTag', (name) => visitor.close?.(localName(name)));
  const decoder = new TextDecoder();
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
    parser.write(decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true }));
  parser.end();
  return true;
}

/** The elements of a small part, each with its parent's name and its attributes, without their prefixes. */
export function elementsOf(
  label: string,
  workbook: Uint8Array,
  path: string,
): { name: string; parent?: string; attributes: Attributes }[] {
  const elements: ReturnType<typeof elementsOf> = [];
  const opened: string[] = [];
  visitPart(label, workbook, path, {
    open(name, attributes, decode) {
      const decoded = Object.entries(attributes()).map(([key, value = '']) => [localName(key), decode(value)]);
      elements.push({ name, parent: opened.at(-1), attributes: Object.fromEntries(decoded) as Attributes });
      opened.push(name);
    },
    close: () => opened.pop(),
  });
  return elements;
}

export type Elements = ReturnType<typeof elementsOf>;
