// One run: where it stands, its steps, its contract and the health of its context.

import {get, post} from '../api.js';
import {badge, button, card, code, commit, count, facts, h, header, href, live, notice, prose, reload, time} from '../ui.js';
import {back, codes, disclosure, link, list, split, standing, toneOf} from '../work.js';
import {approval} from './approval.js';
import {timeline} from './timeline.js';

export const runPage = (id, signal) => follow(id, signal, run => [
  back('Runs', 'runs'),
  header(run.name, run.contract.goal,
    run.agent === 'support' && h('a', {class: 'button', href: href('support', {id})}, 'Investigation'), receiptLink(run)),
  progress(run),
  split([run.status === 'waiting_approval' && approval(run), card('Steps', timeline(run))], [about(run), contract(run.contract), health(run.context)]),
]);

/** Draws a run, and again as it changes, until it is `settled`. */
export const follow = (id, signal, draw, settled = run => run.receipt_id) => live(signal, async () => {
  const run = await get('/api/runs/show', {run_id: id});
  return {nodes: draw(run), again: !settled(run)};
});

export const receiptLink = run => run.receipt_id && h('a', {class: 'button', href: href('receipts', {id: run.receipt_id})}, 'Receipt');

/** Where a run stands, and how to set it going if it has stopped. */
export function progress(run) {
  const resume = async () => {
    await post('/api/runs/resume', {run_id: run.id});
    reload();
  };
  const text = {
    running: run.agent ? 'The agent is at work. This page follows it.' : 'The next move is its agent’s. This page follows it.',
    waiting_approval: `Step ${run.steps.length} waits for a person.`,
    interrupted: `Its worker went silent. Finished steps are kept. ${run.agent ? '' : 'Start its agent again with the same idempotency key, and it goes on where it stopped.'}`,
  }[run.status] ?? prose(run.summary ?? 'It ended with no summary.');
  return notice(toneOf(run.status), h('div', {class: 'row', role: 'status'}, standing(run.status), h('span', {class: 'grow text'}, text),
    run.status === 'interrupted' && run.agent && button('Resume', resume, 'primary')));
}

const about = run => card('About', facts([
  ['Started', time(run.started_at)],
  ['Updated', time(run.updated_at)],
  ['Started by', run.owner],
  ['Person', run.user_id && link(run.person?.profile.name ?? run.user_id, 'people', {id: run.user_id})],
  ['Task', run.task_id && link(run.name, 'runs', {task: run.task_id})],
  ['Commit', commit(run.commit)],
  ['Pack', code(run.compile_id)],
  ['Id', code(run.id)],
]));

const contract = ({allowed_tools: tools, success_criteria: criteria, max_steps: steps}) => card('Contract',
  h('p', {class: 'muted'}, `At most ${count(steps, 'step')}. The governor blocks any tool but these.`),
  codes(tools),
  criteria && [h('h3', {}, 'It succeeds if'), h('ul', {class: 'points'}, criteria.map(text => h('li', {}, text)))]);

const health = ({kept, dropped}) => card('Context health',
  kept.length + dropped.length === 0
    ? h('p', {class: 'muted'}, 'The run was given no context to screen.')
    : h('div', {class: 'row'}, badge(`${kept.length} kept`, 'good'), badge(`${dropped.length} dropped`, dropped.length > 0 ? 'warn' : '')),
  dropped.length > 0 && list(dropped, item => [
    h('div', {class: 'row'}, badge(item.kind.replace('_', ' '), 'warn'), code(item.id)), h('p', {class: 'muted'}, item.reason)]),
  kept.length > 0 && disclosure('What it plans from', list(kept, item => [h('div', {}, code(item.id)), h('p', {class: 'text'}, item.text)])));
