// A pack for a goal at any budget, beside what a search of raw history finds.

import {get, post} from '../api.js';
import {
  badge, card, copyButton, empty, failure, field, fileLink, fill, form, go, h, header, href, later, list, muted, notice, number, prose, spinner, time,
} from '../ui.js';
import {memoryLink} from './memory.js';

const budgets = [64, 96, 128, 192, 256, 384, 512, 768, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 16000];

export default function pack({goal = '', budget = 1000}) {
  const slider = h('input', {type: 'range', min: 0, max: budgets.length - 1, value: Math.max(0, budgets.findLastIndex(step => step <= budget))});
  const typed = h('input', {
    class: 'grow', name: 'goal', value: goal, required: true, autofocus: !goal, autocomplete: 'off', 'aria-label': 'Goal',
    placeholder: 'Make retries back off',
  });
  const memories = goal && allMemories();
  const chosen = () => budgets[slider.value];
  const label = h('span');
  const packed = h('div', {class: 'stack'}, spinner());
  let asked;
  const move = () => {
    slider.ariaValueText = `${number(chosen())} tokens`;
    fill(label, `Budget: ${slider.ariaValueText}`);
  };
  const compile = async () => {
    if (!goal) return;
    const tokens = asked = chosen();
    history.replaceState(history.state, '', href('pack', {goal, budget: tokens}));
    const nodes = await post('/api/compile', {goal, budget_tokens: tokens}).then(async compiled => show(compiled, tokens, await memories)).catch(failure);
    if (asked === tokens) fill(packed, nodes);
  };
  slider.addEventListener('input', move);
  slider.addEventListener('change', () => [goal, ''].includes(typed.value) ? compile() : go('pack', {goal: typed.value, budget: chosen()}));
  move();
  compile();
  return [
    header('Pack', 'What an agent is handed for a goal: the decisions that hold and the files that matter, within a budget.'),
    form({class: 'card'}, values => go('pack', {...values, budget: chosen()}),
      h('div', {class: 'row'}, typed, h('button', {class: 'primary'}, 'Compile')),
      field(label, slider)),
    goal ? h('div', {class: 'columns wide-first'}, card('The pack', packed), card('A search of raw history', later(rawHistory(goal, memories))))
      : empty('Give a goal', 'You will see its pack beside a plain search of your conversations, which still holds what was reversed.',
        'tome compile "GOAL" --budget 1000'),
  ];
}

async function allMemories() {
  const lists = await Promise.all(['', 'note'].map(type => get('/api/memories', {all: true, type})));
  return lists.flatMap(list => list.memories);
}

function show(compiled, budget, memories) {
  const text = h('pre', {class: 'pack'}, compiled.text.split('\n').map(line => h('span', {class: line.startsWith('#') && 'heading'}, line)));
  return [
    h('div', {class: 'row'},
      h('progress', {class: 'grow', max: budget, value: compiled.exact_token_count, 'aria-label': 'Budget used'}),
      h('span', {class: 'muted'}, `${number(compiled.exact_token_count)} of ${number(budget)} tokens`),
      copyButton(text, 'quiet', () => compiled.text)),
    compiled.notice && notice('warn', compiled.notice),
    text,
    compiled.omitted.length > 0 && h('details', {open: compiled.omitted.length <= 8},
      h('summary', {}, `Left out: ${compiled.omitted.length}${compiled.omitted.length === 100 ? ' or more' : ''}`),
      h('ul', {class: 'list omitted'}, compiled.omitted.map(({id, reason}) =>
        h('li', {}, omission(id, memories.find(memory => memory.id === id)), muted(reason))))),
  ];
}

/** An omission names a memory or a file. A memory may be too old to have been listed. */
const omission = (id, memory) => memory || /^m\d+$/.test(id) ? h('p', {class: 'brief'}, memoryLink(id), ' ', prose(memory?.text ?? '')) : fileLink(id);

async function rawHistory(query, listed) {
  const [{events}, memories] = await Promise.all([get('/api/events', {query, limit: 10}), listed]);
  const statusOf = new Map(memories.map(memory => [memory.source_ref, memory.status]));
  if (events.length === 0) return muted(prose('None of your own events matches. Hooks and `tome observe` bring them in.'));
  return list(events, event => {
    const status = statusOf.get(`${event.session_id}:${event.event_id}`) ?? 'active';
    return [
      h('div', {class: 'row muted'}, badge(event.actor), time(event.observed_at), status !== 'active' && badge(`since ${status}`, 'bad')),
      h('p', {class: 'text excerpt'}, event.text),
    ];
  });
}
