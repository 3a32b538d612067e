// The runs of a project, with the steps that wait for a person first.

import {get, session, unless} from '../api.js';
import {toHeading} from '../focus.js';
import {button, card, empty, fill, h, header, link, live, table, time, views} from '../ui.js';
import {going, listed, standing} from '../work.js';
import {approval} from './approval.js';
import {demo} from './demo.js';
import {runPage} from './run.js';
import {taskList, taskPage} from './tasks.js';

export default async function runs({id, task, view = ''}, signal) {
  if (id) return runPage(id, signal);
  if (task) return taskPage(task);
  const stage = h('div', {class: 'stack optional'});
  const close = () => {
    fill(stage);
    toHeading();
  };
  return [
    header('Runs', 'An agent’s work, recorded step by step, so that it survives a crash and waits for you before anything risky.',
      session.demo && button('Run the recovery demo', async () => fill(stage, await demo(close)).querySelector('h2').focus())),
    stage,
    views('runs', {view}, 'view', [['', 'Runs'], ['tasks', 'Tasks']]),
    await (view === 'tasks' ? taskList() : overview(signal)),
  ];
}

async function overview(signal) {
  const queue = h('div', {class: 'stack optional'});
  const show = approvals(queue);
  return [queue, await live(signal, async () => {
    const {runs} = await get('/api/runs', {limit: listed});
    const waiting = runs.length < listed ? runs : (await get('/api/runs', {status: 'waiting_approval'})).runs;
    await show(waiting.filter(run => run.status === 'waiting_approval'));
    return {nodes: runList(runs), again: runs.some(going)};
  })];
}

/** Keeps a card in `place` for each run that waits. A card is never drawn twice, as someone may be typing in it. */
function approvals(place) {
  const cards = new Map();
  return async waiting => {
    const present = new Map(waiting.map(run => [`${run.id} ${run.updated_at}`, run.id]));
    for (const [key, old] of cards) if (!present.has(key)) old.remove();
    const added = await Promise.all([...present].filter(([key]) => !cards.has(key)).map(async ([key, id]) =>
      [key, await unless(get('/api/runs/show', {run_id: id}), ['not_found'])]));
    for (const [key, run] of added.filter(([, run]) => run?.status === 'waiting_approval')) {
      cards.set(key, place.appendChild(approval(run, {named: true, decided: () => cards.get(key).remove()})));
    }
  };
}

function runList(runs) {
  if (runs.length === 0) {
    return empty('No runs yet', ['An agent starts one through the API. To see one now, ', link('investigate a ticket', 'support'), '.'],
      'tome support investigate ticket.txt');
  }
  return card(runs.length < listed ? 'All runs' : `The latest ${listed} runs`, table(['Run', 'Status', 'Started by', 'Started', 'Receipt'], runs.map(run => [
    [link(run.name, 'runs', {id: run.id}), h('p', {class: 'muted brief'}, run.contract.goal)],
    standing(run.status),
    h('span', {class: 'whole'}, run.owner),
    time(run.started_at),
    run.receipt_id && h('span', {class: 'whole'}, link('Receipt', 'receipts', {id: run.receipt_id})),
  ])));
}
