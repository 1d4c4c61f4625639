import { createApp, reactive } from 'vue/dist/vue.esm-bundler.js'

const form = reactive({ name: 'old', age: 0, note: '', tags: [], plan: 'free', items: ['Ann', 'Bob', 'Cy'] })
window.state = () => form
createApp({
  setup: () => ({ form }),
  template: `
    <label>Name <input v-model.trim="form.name"></label>
    <label>Age <input type="number" v-model.number="form.age"></label>
    <label>Note <textarea v-model.lazy="form.note"></textarea></label>
    <select aria-label="Tags" multiple v-model="form.tags"><option>a</option><option>b</option><option>c</option></select>
    <label v-for="plan in ['free', 'pro']"><input type="radio" :value="plan" v-model="form.plan">{{ plan }}</label>
    <ul><li v-for="(item, i) in form.items">{{ item }} <button @click="form.items.splice(i, 1)">Remove</button></li></ul>`,
}).mount('main')
