import type { TensorFlow } from '../context';
import { roundUp } from '../numeric/kernel-memory';
import { layOut } from '../numeric/wasm-arrays';
import instantiate from './product.as.ts?wasm';

/** Row by row. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

/** Which of a product's two matrices is transposed first. */
type Transposed = 'left' | 'right' | 'neither';

type Kernel = Record<'multiply' | 'trim' | 'transpose', (...values: number[]) => void>;
let instance: ReturnType<typeof instantiate<Kernel>> | undefined;

const PACKED_LENGTH = 4 * 64;
/** Native TensorFlow repays a call from this many multiplications, and the copying back from this many for each value. */
const [LARGE_PRODUCT, MANY_TERMS] = [1e7, 128];

function builtIn(left: Matrix, right: Matrix, transposed: Transposed, [rows, terms, columns]: number[]): Float32Array {
  const kernel = (instance ??= instantiate<Kernel>());
  const { first, second, turned, packed, result } = layOut(kernel.memory, {
    first: [Float32Array, rows * terms],
    second: [Float32Array, terms * columns],
    turned: [Float32Array, transposed === 'right' ? terms * columns : 0],
    packed: [Float32Array, PACKED_LENGTH],
    result: [Float32Array, roundUp(rows, 4) * roundUp(columns, 8)],
  });
  first.set(left.values);
  second.set(right.values);
  if (transposed === 'right') kernel.transpose(turned.byteOffset, second.byteOffset, columns, terms);
  const strides = transposed === 'left' ? [4, 4 * rows] : [4 * terms, 4];
  const rightAt = (transposed === 'right' ? turned : second).byteOffset;
  kernel.multiply(result.byteOffset, first.byteOffset, ...strides, rightAt, rows, terms, columns, packed.byteOffset);
  if (columns % 8 > 0) kernel.trim(result.byteOffset, rows, columns);
  return result.subarray(0, rows * columns);
}

/**
 * Writes a product into `result`: on native TensorFlow if it is large, and otherwise by the built-in kernel, which
 * outruns the WebAssembly backend at any size.
 */
export function multiply(
  tf: TensorFlow,
  left: Matrix,
  right: Matrix,
  result: Float32Array,
  transposed: Transposed = 'neither',
): void {
  const [rows, terms] = transposed === 'left' ? [left.columns, left.rows] : [left.rows, left.columns];
  const columns = transposed === 'right' ? right.rows : right.columns;
  if (rows * terms * columns < LARGE_PRODUCT || terms < MANY_TERMS || tf.getBackend() === 'wasm') {
    return result.set(builtIn(left, right, transposed, [rows, terms, columns]));
  }
  tf.tidy(() => {
    const [first, second] = [left, right].map((each) => tf.tensor2d(each.values, [each.rows, each.columns]));
    result.set(tf.matMul(first, second, transposed === 'left', transposed === 'right').dataSync());
  });
}
