<script setup lang="ts">
import { computed, ref } from 'vue';
import { ask } from '../../bridge';
import { useLatest } from '../../latest';
import { useWorkspace } from '../../stores/workspace';
import FormScreen from '../forms/FormScreen.vue';
import ItemPane from '../items/ItemPane.vue';
import ItemTree from '../items/ItemTree.vue';
import JobDock from '../jobs/JobDock.vue';
import StatusBar from '../jobs/StatusBar.vue';
import MiddlePane from './MiddlePane.vue';
import TopBar from './TopBar.vue';

const workspace = useWorkspace();
const { value: answer } = useLatest(
  () => workspace.selected ?? null,
  async (item) => (item ? { id: item.id, ...(await ask('itemMenu', { item: item.name })) } : undefined),
);
const menu = computed(() => (answer.value?.id === workspace.selected?.id ? answer.value : undefined));
/** The open form's preview stands in place of the item. */
const previewing = ref(false);
</script>

<template>
  <TopBar />
  <div class="panes">
    <ItemTree class="tree" />
    <MiddlePane v-if="!(workspace.form && previewing)" :views="menu?.views" />
    <FormScreen v-if="workspace.form" :key="workspace.formTurn" :open="workspace.form" @preview="previewing = $event" />
    <ItemPane v-else-if="workspace.showsSidePane && workspace.selected" :item="workspace.selected" :menu />
  </div>
  <JobDock />
  <StatusBar />
</template>

<style scoped>
.panes {
  display: flex;
  flex: 1;
  min-height: 0;
}

.tree {
  flex: 0 0 clamp(180px, 16vw, 270px);
}

.panes > :deep(main) {
  flex: 1;
}

.panes > :deep(.side-pane) {
  flex: 0 0 clamp(250px, 21vw, 350px);
  border-left: 1px solid var(--line);
  background: var(--side);
}
</style>
