import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import type { CurvePoint, JobState } from '@shared/session';
import type { JobRequest, WindowJob } from '@shared/window-state';
import { ask, listen } from '../bridge';
import { useApp } from './app';

const REDRAW_MILLISECONDS = 250;
/** A curve is put away when the job has moved to another stage, and has drawn nothing for this long. */
const STALE_MILLISECONDS = 3000;

const isActive = ({ status }: JobState): boolean => status === 'queued' || status === 'running';

export const useJobs = defineStore('jobs', () => {
  const app = useApp();
  const all = shallowRef<WindowJob[]>([]);
  const dismissed = shallowRef(new Set<number>());
  /** The running job's learning curve. */
  const curve = shallowRef<CurvePoint[]>([]);
  const sequels = new Map<number, (() => void) | undefined>();
  const listeners: ((job: JobState) => void)[] = [];
  let points: CurvePoint[] = [];
  let lastPoint = { at: 0, stage: '' };
  let redraw: number | undefined;

  const active = computed(() => all.value.filter(isActive));
  const failed = computed(() => all.value.filter(({ id, status }) => status === 'failed' && !dismissed.value.has(id)));

  const stage = (): string => active.value.at(0)?.stage ?? '';

  listen('jobs', (jobs) => {
    const ended = jobs.filter((job) => !isActive(job) && active.value.some(({ id }) => id === job.id));
    all.value = jobs;
    const isStale = stage() !== lastPoint.stage && performance.now() - lastPoint.at > STALE_MILLISECONDS;
    if (isStale && points.length > 0) curve.value = points = [];
    for (const job of ended) {
      curve.value = points = [];
      for (const listener of listeners) listener(job);
      if (job.status === 'done') sequels.get(job.id)?.();
    }
  });
  listen('curve', (point) => {
    const last = points.at(-1);
    if (last?.curve !== point.curve || last.step > point.step) points = [];
    points.push(point);
    lastPoint = { at: performance.now(), stage: stage() };
    redraw ??= window.setTimeout(() => {
      redraw = undefined;
      if (points.length > 1) curve.value = [...points];
    }, REDRAW_MILLISECONDS);
  });
  watch(
    () => app.project?.path,
    () => {
      [all.value, curve.value, points, dismissed.value] = [[], [], [], new Set()];
      sequels.clear();
    },
    { flush: 'sync' },
  );

  function dismiss(...jobs: JobState[]): void {
    dismissed.value = new Set([...dismissed.value, ...jobs.map(({ id }) => id)]);
  }

  /** `sequel` follows if the job succeeds. */
  async function start(request: JobRequest, sequel?: () => void): Promise<void> {
    dismiss(...failed.value);
    sequels.set(await ask('run', request), sequel);
  }

  return {
    active,
    failed,
    curve,
    start,
    dismiss,
    onEnd: (listener: (job: JobState) => void): void => void listeners.push(listener),
  };
});
