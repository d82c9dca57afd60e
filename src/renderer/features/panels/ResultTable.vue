<script setup lang="ts">
import { computed, ref } from 'vue';
import { columnFormat } from '@shared/column-digits';
import { formatNumber, withUnit } from '@shared/number-format';
import type { Cell, TablePanel } from '@shared/panels';
import ActionButtons from './ActionButtons.vue';

const ROWS_AT_A_TIME = 100;

const { panel } = defineProps<{ panel: TablePanel }>();
const shownCount = ref(ROWS_AT_A_TIME);
const sorting = ref<{ column: number; sign: 1 | -1 }>();

const numeric = computed(() =>
  panel.columns.map((_, column) => panel.rows.some((row) => typeof row[column] === 'number')),
);
const formats = computed(() =>
  panel.columns.map((heading, column) =>
    columnFormat(
      heading,
      panel.rows.map((row) => row[column]),
    ),
  ),
);
const isMissing = (cell: Cell): boolean => cell === null || Number.isNaN(cell);

const order = computed(() => {
  const rows = [...panel.rows.keys()];
  if (!sorting.value) return rows;
  const { column, sign } = sorting.value;
  return rows.sort((firstRow, secondRow) => {
    const [first, second] = [panel.rows[firstRow][column], panel.rows[secondRow][column]];
    if (isMissing(first) || isMissing(second)) return Number(isMissing(first)) - Number(isMissing(second));
    if (typeof first === 'number' && typeof second === 'number') return sign * (first - second);
    return sign * String(first).localeCompare(String(second), undefined, { numeric: true });
  });
});

/** Rising, then falling, then as it came. */
function sortBy(column: number): void {
  if (sorting.value?.column !== column) sorting.value = { column, sign: 1 };
  else sorting.value = sorting.value.sign === 1 ? { column, sign: -1 } : undefined;
}
</script>

<template>
  <div class="table" :class="{ long: panel.rows.length > 30 }">
    <table class="data-table">
      <thead>
        <tr>
          <th v-for="({ title, unit }, column) in panel.columns" :key="column" :class="{ number: numeric[column] }">
            <button class="plain" :disabled="panel.rows.length < 3" @click="sortBy(column)">
              {{ withUnit(title, unit) }}{{ sorting?.column === column ? (sorting.sign === 1 ? ' ↑' : ' ↓') : '' }}
            </button>
          </th>
          <th v-if="panel.actions" />
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in order.slice(0, shownCount)" :key="row">
          <td
            v-for="(cell, column) in panel.rows[row]"
            :key="column"
            :class="{ number: numeric[column], brief: String(cell).length < (column === 0 ? 24 : 15) }"
          >
            {{ typeof cell === 'string' ? cell : formats[column](cell) }}
          </td>
          <td v-if="panel.actions">
            <div class="row actions"><ActionButtons :actions="panel.actions[row] ?? []" /></div>
          </td>
        </tr>
      </tbody>
    </table>
    <p v-if="panel.rows.length === 0" class="quiet small more">Nothing to list.</p>
    <button v-if="panel.rows.length > shownCount" class="plain link small more" @click="shownCount *= 3">
      Show more of the {{ formatNumber(panel.rows.length, 0) }} rows
    </button>
  </div>
</template>

<style scoped>
.table {
  overflow: auto;
}

.long {
  max-height: max(300px, 100cqh - 90px);
}

th button {
  text-align: inherit;
}

.brief {
  white-space: nowrap;
}

.actions {
  justify-content: end;
  gap: 4px;
}

.more {
  padding: 6px 10px;
}
</style>
