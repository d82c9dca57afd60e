<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue';
import { KIND_TITLES, type Item, type ItemKind } from '@shared/items';
import { countOf } from '@shared/number-format';
import { ask } from '../../bridge';
import AppIcon from '../../components/AppIcon.vue';
import { useApp } from '../../stores/app';
import { useJobs } from '../../stores/jobs';
import { useWorkspace } from '../../stores/workspace';

const [app, jobs, workspace] = [useApp(), useJobs(), useWorkspace()];
const tree = useTemplateRef('tree');
const folded = ref(new Set<ItemKind>(['source']));

const groups = computed(() =>
  (Object.keys(KIND_TITLES) as ItemKind[])
    .map((kind) => ({ kind, items: app.items.filter((item) => item.kind === kind) }))
    .filter(({ items }) => items.length > 0),
);

function move(by: number): void {
  const listed = groups.value.flatMap(({ kind, items }) => (folded.value.has(kind) ? [] : items));
  const next = listed[listed.findIndex(({ id }) => id === workspace.selected?.id) + by];
  if (next) workspace.select(next);
}

async function offerMenu(item: Item): Promise<void> {
  workspace.select(item);
  await ask('showItemMenu', {});
}

watch(
  () => [workspace.selected?.id, workspace.renaming, workspace.form],
  async () => {
    if (workspace.selected) folded.value.delete(workspace.selected.kind);
    await nextTick();
    const row = tree.value?.querySelector<HTMLElement>('[aria-selected=true]');
    row?.scrollIntoView({ block: 'nearest' });
    // A closed form, a finished rename or a deleted row would leave the keyboard nowhere.
    const { activeElement } = document;
    if (activeElement === document.body || tree.value?.contains(activeElement)) row?.focus();
  },
);
</script>

<template>
  <nav class="column">
    <div
      ref="tree"
      class="scrolls"
      role="tree"
      aria-label="Items"
      @keydown.up.prevent="move(-1)"
      @keydown.down.prevent="move(1)"
    >
      <div v-for="{ kind, items } in groups" :key="kind" role="group" :aria-label="KIND_TITLES[kind]">
        <button
          class="plain eyebrow row heading"
          :aria-expanded="!folded.has(kind)"
          @click="folded.delete(kind) || folded.add(kind)"
        >
          <AppIcon :name="folded.has(kind) ? 'right' : 'down'" :size="10" />
          {{ KIND_TITLES[kind] }}{{ folded.has(kind) ? ` (${items.length})` : '' }}
        </button>
        <div
          v-for="item in folded.has(kind) ? [] : items"
          :key="item.id"
          class="row item"
          role="treeitem"
          :aria-label="item.name"
          :aria-selected="item.id === workspace.selected?.id"
          :tabindex="item.id === workspace.selected?.id ? 0 : -1"
          :title="[item.name, item.caption, item.outOfDate].filter(Boolean).join('\n')"
          @click="workspace.select(item)"
          @dblclick="workspace.renaming = true"
          @contextmenu="offerMenu(item)"
          @keydown.delete="workspace.remove(item)"
        >
          <AppIcon :name="kind" />
          <span class="grow clipped">{{ item.name }}</span>
          <span v-if="item.outOfDate" class="stale">out of date</span>
        </div>
      </div>
      <p v-if="groups.length === 0" class="quiet small none">What you import and make is listed here.</p>
    </div>
    <footer class="column">
      <NButton
        v-if="app.stale.length > 0"
        size="small"
        type="warning"
        secondary
        :disabled="jobs.active.length > 0"
        @click="workspace.refresh()"
      >
        Re-run {{ countOf(app.stale.length, 'item') }}
      </NButton>
      <NButton size="small" @click="ask('chooseImport', {})">Import files…</NButton>
    </footer>
  </nav>
</template>

<style scoped>
nav {
  border-right: 1px solid var(--line);
  background: var(--side);
}

.heading {
  gap: 4px;
  width: 100%;
  padding: 9px 8px 2px;
}

.item {
  gap: 7px;
  height: 25px;
  margin: 0 6px;
  padding: 0 6px 0 14px;
  border-radius: 5px;
}

.item svg {
  color: var(--quiet);
}

.item:hover {
  background: var(--hover);
}

.item[aria-selected='true'] {
  background: var(--chosen);
  font-weight: 500;
}

.item[aria-selected='true'] svg {
  color: var(--accent);
}

.stale {
  color: var(--warning);
  font-size: 10.5px;
  font-weight: 400;
}

.none {
  padding: 12px 14px;
}

footer {
  flex: none;
  gap: 6px;
  padding: 9px 10px;
}
</style>
