import { hasPart } from '@shared/items';
import { fileHashesPart } from '../../operations/photos/parts';
import { defineView } from '../view';

export default defineView({
  id: 'files',
  title: 'Files',
  order: 950,
  appliesTo: (item) => hasPart(item, fileHashesPart),
  async build(item, { project }) {
    const files = await project.read(item, fileHashesPart);
    return [
      {
        type: 'table',
        title: 'Files read',
        wide: true,
        columns: [{ title: 'File' }, { title: 'Bytes', decimals: 0 }, { title: 'SHA-256' }],
        rows: files.map(({ name, size, sha256 }) => [name, size, sha256]),
      },
    ];
  },
});
