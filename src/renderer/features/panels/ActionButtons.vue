<script setup lang="ts">
import type { Action } from '@shared/panels';
import { useWorkspace } from '../../stores/workspace';

defineProps<{ actions: Action[] }>();
const workspace = useWorkspace();
</script>

<template>
  <!-- A table of findings holds hundreds of these, and the library's buttons take a millisecond each. -->
  <button v-for="(action, index) in actions" :key="index" class="plain action" @click="workspace.act(action)">
    {{ action.label }}
  </button>
</template>

<style scoped>
.action {
  flex: none;
  padding: 0 6px;
  border-radius: 5px;
  background: color-mix(in srgb, var(--text) 8%, transparent);
  font-size: 12px;
  line-height: 22px;
  white-space: nowrap;
}

.action:hover {
  background: color-mix(in srgb, var(--text) 15%, transparent);
}
</style>
