<script setup lang="ts">
import { computed } from 'vue';
import type { Item } from '@shared/items';
import type { ItemMenu } from '@shared/session';
import { useWorkspace } from '../../stores/workspace';
import { entryOf } from '../forms/values';
import NextStep from '../guide/NextStep.vue';
import NoticeList from './NoticeList.vue';

const { item, menu } = defineProps<{ item: Item; menu?: ItemMenu }>();
const workspace = useWorkspace();

const settings = computed(() =>
  Object.entries(menu?.settingTitles ?? {})
    .map(([key, title]) => {
      const value = key === 'as' ? undefined : item.settings[key];
      return { key, title, text: typeof value === 'boolean' ? (value ? 'yes' : 'no') : entryOf(value) };
    })
    .filter(({ text }) => text !== '' && text !== '{}'),
);
</script>

<template>
  <aside class="side-pane column" aria-label="Next steps">
    <div class="scrolls sections">
      <NextStep />
      <NoticeList title="From the last job" :texts="workspace.jobNotices"
        ><button class="plain link small" @click="workspace.jobNotices = []">Dismiss</button></NoticeList
      >
      <NoticeList title="Notes on this item" :texts="item.notices" />
      <section v-if="menu?.operations.length" class="column">
        <h2 class="eyebrow">With this item</h2>
        <button
          v-for="{ name, title, help } in menu.operations"
          :key="name"
          class="plain operation"
          :title="help"
          @click="workspace.openForm(name)"
        >
          {{ title }}…
        </button>
      </section>
      <section v-if="settings.length > 0">
        <div class="row">
          <h2 class="eyebrow grow">Its settings</h2>
          <button class="plain link small" @click="workspace.edit(item)">Change…</button>
        </div>
        <dl class="small">
          <template v-for="{ key, title, text } in settings" :key>
            <dt class="quiet">{{ title }}</dt>
            <dd class="clipped" :title="text">{{ text }}</dd>
          </template>
        </dl>
      </section>
    </div>
  </aside>
</template>

<style scoped>
.sections {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  grid-auto-rows: max-content;
  gap: 16px;
  padding: 12px 14px;
}

h2 {
  margin-bottom: 3px;
}

.operation {
  margin: 0 -6px;
  padding: 3px 6px;
  border-radius: 5px;
  color: var(--accent);
}

.operation:hover {
  background: var(--hover);
}

dl {
  display: grid;
  grid-template-columns: fit-content(55%) minmax(0, 1fr);
  gap: 3px 14px;
}
</style>
