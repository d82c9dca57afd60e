<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, onBeforeUnmount, onMounted, ref, useTemplateRef, watch } from 'vue';
import AppIcon from '../../components/AppIcon.vue';
import BusyLine from '../../components/BusyLine.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { useApp } from '../../stores/app';
import { useJobs } from '../../stores/jobs';
import { useWorkspace, type OpenForm } from '../../stores/workspace';
import ActionButtons from '../panels/ActionButtons.vue';
import PanelGrid from '../panels/PanelGrid.vue';
import FieldList from './FieldList.vue';
import { useForm } from './use-form';

const { open } = defineProps<{ open: OpenForm }>();
const emit = defineEmits<{ preview: [shown: boolean] }>();
const [app, workspace, jobs] = [useApp(), useWorkspace(), useJobs()];
const { value: form, busy, problem, destination, valueOf, change, finish } = useForm(open);
const pane = useTemplateRef('pane');
const [unfolded, starting] = [ref(false), ref(false)];

const fields = computed(() => form.value?.fields.filter((field) => field !== destination.value) ?? []);
const rare = computed(() => fields.value.filter(({ advanced }) => advanced));
/** A preview of nothing but notices stands with the form, and leaves the item on show. */
const remarks = computed(() => {
  const preview = form.value?.preview ?? [];
  return preview.every((panel) => panel.type === 'notice') ? preview : [];
});
const previews = computed(() => (form.value?.preview.length ?? 0) > remarks.value.length);
watch(previews, (shown) => emit('preview', shown), { immediate: true });
const replaced = computed(() =>
  app.items.find(({ name }) => name.toLowerCase() === String(form.value?.values.as).toLowerCase()),
);
onMounted(() => pane.value?.focus());

async function run(): Promise<void> {
  if (starting.value) return;
  // Leaving a box is what enters its text.
  pane.value?.focus();
  starting.value = true;
  try {
    const given = await finish();
    if (!given) return;
    await jobs.start({ operation: open.operation, selected: open.selected, given }, open.guide?.proceed);
    workspace.form = undefined;
  } finally {
    starting.value = false;
  }
}

/** It is heard on the window, since a click on the preview takes the focus off the form. */
function runOnCtrlEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || workspace.manualPage) return;
  event.preventDefault();
  void run();
}
window.addEventListener('keydown', runOnCtrlEnter);
onBeforeUnmount(() => window.removeEventListener('keydown', runOnCtrlEnter));

function cancel(): void {
  workspace.form = undefined;
  open.guide?.skip?.();
}
</script>

<template>
  <main v-if="form && previews" class="column">
    <h2 class="preview-title row">Preview <span class="quiet small">Nothing changes until you run it.</span></h2>
    <PanelGrid :panels="form.preview" />
  </main>
  <aside ref="pane" class="side-pane column" tabindex="-1" aria-label="Settings">
    <BusyLine :busy />
    <div class="scrolls column fields">
      <header>
        <p v-if="open.guide" class="eyebrow">{{ open.guide.place }}</p>
        <h2>{{ form?.title }}</h2>
        <p class="quiet small">{{ form?.help }}</p>
      </header>
      <FieldList :fields="fields.filter(({ advanced }) => !advanced)" :value-of @change="change" />
      <button
        v-if="rare.length > 0"
        class="plain link row fold"
        :aria-expanded="unfolded"
        @click="unfolded = !unfolded"
      >
        <AppIcon :name="unfolded ? 'down' : 'right'" :size="12" /> More settings ({{ rare.length }})
      </button>
      <FieldList v-if="unfolded" :fields="rare" :value-of @change="change" />
    </div>
    <footer class="column">
      <NoticeBox v-for="{ tone, text, actions } in remarks" :key="text" :tone :text>
        <template v-if="actions" #default><ActionButtons :actions /></template
      ></NoticeBox>
      <NoticeBox
        v-if="problem && !remarks.some(({ text }) => text.includes(problem ?? ''))"
        tone="warning"
        :text="problem"
      />
      <p v-else-if="replaced && !destination" class="quiet small">
        Replaces “{{ replaced.name }}”. Give another name to keep both.
      </p>
      <div class="row">
        <NButton
          class="run"
          size="small"
          type="primary"
          title="Ctrl+Enter"
          :disabled="!form"
          :secondary="!!problem"
          @click="run"
        >
          {{ destination ? 'Save as…' : 'Run' }}
        </NButton>
        <NButton size="small" @click="cancel">{{ open.guide?.skip ? 'Skip' : 'Cancel' }}</NButton>
      </div>
    </footer>
  </aside>
</template>

<style scoped>
.preview-title {
  flex: none;
  height: 38px;
  padding: 0 14px;
  border-bottom: 1px solid var(--line);
  background: var(--side);
}

.preview-title span {
  font-weight: 400;
}

aside:focus-visible {
  outline: none;
}

.fields {
  gap: 11px;
  padding: 10px 14px 14px;
}

header h2 {
  font-size: 14px;
}

.fold {
  gap: 4px;
}

footer {
  flex: none;
  gap: 8px;
  padding: 9px 14px;
  border-top: 1px solid var(--line);
}

footer .notice {
  max-height: 40vh;
  overflow: auto;
  font-size: 12px;
  line-height: 1.35;
}

.run {
  flex: 1;
}
</style>
