import { createContext, type Services } from '@engine/context';
import { fieldsOf } from '@shared/forms';
import { definePart } from '@shared/items';
import type { BackendChoice, OperationEntry, ProjectState } from '@shared/session';
import { cellAt, tableSchema } from '@shared/table';
import type { Operation } from '../operations/operation';
import { operationNamed, operations } from '../operations/registry';
import { renaming } from '../operations/renaming';
import { buildForm } from '../operations/settings';
import { ProjectReader, type PartLoader } from '../project/reader';
import { buildView, viewsOf } from '../views/registry';
import { connect } from './connection';
import { PartCache } from './part-cache';
import { PendingChanges } from './pending-changes';
import type { Channel, Host, Service } from './protocol';
import { performOperation } from './run-job';
import { loadTensorFlow } from './tensorflow';

/** A long job reports less often: without a graphics card, ten redraws a second take half a core from it. */
const progressMilliseconds = (elapsed: number): number => Math.min(1000, Math.max(100, elapsed / 4));

const entryOf = ({ name, title, help }: Operation): OperationEntry => ({ name, title, help });

/** Answers the main process: runs a job, or builds forms and views. */
export function serve(channel: Channel, threading: Pick<Services, 'threads' | 'map'> = {}): void {
  const loadPart: PartLoader = (item, part) => cache.load(item, part);
  const readerOf = (state: ProjectState): ProjectReader => new ProjectReader(state, loadPart);

  function jobServices(choice: BackendChoice): Services {
    const startedAt = performance.now();
    let [reportedAt, furthest] = [-Infinity, 0];
    let currentStage: string | undefined;
    let loading: ReturnType<typeof loadTensorFlow> | undefined;
    return {
      ...threading,
      progress(fraction, stage = currentStage) {
        furthest = Math.min(1, Math.max(furthest, fraction || 0));
        currentStage = stage;
        if (performance.now() - reportedAt < progressMilliseconds(performance.now() - startedAt)) return;
        reportedAt = performance.now();
        void host.progress(furthest, stage);
      },
      curve: (point) => void host.curve(point),
      async tensorflow() {
        const { tf, backend } = await (loading ??= loadTensorFlow(choice));
        await host.usingBackend(backend);
        return tf;
      },
    };
  }

  const service: Service = {
    async run(state, request, backend) {
      await host.titled(operationNamed(request.operation).title);
      const pending = new PendingChanges(state, loadPart);
      const result = await performOperation(request, pending, host, createContext(jobServices(backend)));
      return { result, changes: await pending.stage(host) };
    },
    form: (state, { operation, given, selected }) =>
      buildForm(operationNamed(operation), given, readerOf(state), selected),
    view: (state, request) =>
      buildView(request, readerOf(state), createContext({ tensorflow: async () => (await loadTensorFlow('auto')).tf })),
    async rows(state, { item, part, start, count }) {
      const project = readerOf(state);
      const table = await project.table(project.item(item), definePart(part, tableSchema));
      const columns = table.columns.filter((column) => column.kind !== 'image');
      const length = Math.max(0, Math.min(count, table.rowCount - start));
      return Array.from({ length }, (_, index) => columns.map((column) => cellAt(column, start + index)));
    },
    menu(state, name) {
      const item = readerOf(state).item(name);
      const offered = operations.filter((operation) => operation.offeredOn?.(item) !== undefined);
      const maker = operations.find((operation) => operation.name === item.operation);
      const fields = maker ? fieldsOf(maker.settings) : [];
      return {
        settingTitles: Object.fromEntries(fields.map(({ keys, title }) => [keys[0], title])),
        views: viewsOf(item).map(({ id, title }) => ({ id, title })),
        operations: offered.sort((first, second) => first.offeredOn!(item)! - second.offeredOn!(item)!).map(entryOf),
      };
    },
    operations: () => operations.map(entryOf),
    renaming: (state, item, name) => renaming(readerOf(state), item, name),
    backend: async (choice) => (await loadTensorFlow(choice)).backend,
  };

  const { remote: host } = connect<Host, Service>(channel, service);
  const cache = new PartCache(host);
}
