// One run: where it stands, its steps, its contract and the health of its context.

import {get, may, post} from '../api.js';
import {
  back, badge, button, card, citation, code, commit, count, disclosure, facts, h, header, link, linkButton, list, live, muted, notice, prose, reload,
  sentence, split, time,
} from '../ui.js';
import {codes, criterionState, standing, toneOf} from '../work.js';
import {approval} from './approval.js';
import {timeline} from './timeline.js';

export const runPage = (id, signal) => follow(id, signal, run => [
  back('Runs', 'runs'),
  header(run.name, run.contract.goal,
    run.agent === 'support' && linkButton('Investigation', 'support', {id}), receiptLink(run)),
  progress(run),
  split([run.status === 'waiting_approval' && approval(run), nearest(run), card('Steps', timeline(run))], [about(run), contract(run), health(run.context)]),
]);

/** Draws a run, and again as it changes, until it is `settled`. */
export const follow = (id, signal, draw, settled = run => run.receipt_id) => live(signal, async () => {
  const run = await get('/api/runs/show', {run_id: id});
  return {nodes: draw(run), again: !settled(run)};
});

export const receiptLink = run => run.receipt_id && linkButton('Receipt', 'receipts', {id: run.receipt_id});

/** Where a run stands, and how to set it going if it has stopped. */
export function progress(run) {
  const resume = async () => {
    await post('/api/runs/resume', {run_id: run.id});
    reload();
  };
  const text = {
    running: run.agent ? 'The agent is at work. This page follows it.' : 'The next move is its agent’s. This page follows it.',
    waiting_approval: `Step ${run.steps.length} waits for a person.`,
    interrupted: ['Its worker went silent. Finished steps are kept.',
      !run.agent && ' Start its agent again with the same idempotency key, and it goes on where it stopped.'],
  }[run.status] ?? prose(run.summary ?? 'It ended with no summary.');
  return notice(toneOf(run.status), h('div', {class: 'row', role: 'status'}, standing(run.status), h('span', {class: 'grow text'}, text),
    run.status === 'interrupted' && run.agent && may('write') && button('Resume', resume, 'primary')));
}

/** What an escalated run leaves for the person who takes over. */
export const nearest = ({status, nearest_passages: passages = []}) => status === 'escalated' && passages.length > 0 && card('Nearest passages',
  muted('For whoever takes over, the nearest first. None was sent.'),
  list(passages, ({source, text}) => [h('h3', {}, citation(source)), h('p', {class: 'text', dir: 'auto'}, text)]));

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

const contract = ({contract: {allowed_tools: tools, success_criteria: stated, max_steps: steps}, criteria}) => card('Contract',
  muted(`At most ${count(steps, 'step')}. The governor blocks any tool but these.`),
  codes(tools),
  stated && h('h3', {}, 'It succeeds if'),
  criteria ? list(criteria, verdict) : stated && h('ul', {class: 'points'}, stated.map(text => h('li', {}, text))));

const verdict = each => [h('p', {}, each.criterion), h('div', {}, criterionState(each)),
  each.evidence && muted(prose(sentence(each.evidence)))];

const health = ({kept, dropped}) => card('Context health',
  kept.length + dropped.length === 0
    ? muted('The run was given no context to screen.')
    : h('div', {class: 'row'}, badge(`${kept.length} kept`, 'good'), badge(`${dropped.length} dropped`, dropped.length > 0 ? 'warn' : '')),
  dropped.length > 0 && list(dropped, item => [
    h('div', {class: 'row'}, badge(item.kind.replace('_', ' '), 'warn'), code(item.id)), muted(item.reason)]),
  kept.length > 0 && disclosure('What it plans from', list(kept, item => [h('div', {}, code(item.id)), h('p', {class: 'text'}, item.text)])));
