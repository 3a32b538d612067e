// The parts that runs, investigations, receipts and people share.

import {badge, code, facts, h, sentence, time} from './ui.js';

/** The most runs or tasks that a page lists. */
export const listed = 200;

const states = {
  running: ['Running', 'accent'],
  waiting_approval: ['Needs approval', 'warn'],
  outcome_unknown: ['Outcome unknown', 'warn'],
  interrupted: ['Interrupted', 'warn'],
  escalated: ['Escalated', 'warn'],
  approved: ['Approved', 'accent'],
  done: ['Done', 'good'],
  completed: ['Completed', 'good'],
  met: ['Met', 'good'],
  unmet: ['Not met', 'bad'],
  passed: ['Passed', 'good'],
  failed: ['Failed', 'bad'],
  denied: ['Denied', 'bad'],
  blocked: ['Blocked', 'bad'],
};

export const toneOf = state => states[state]?.[1] ?? '';

/** Where a run, a step or a task stands. */
export const standing = state => badge(states[state]?.[0] ?? sentence(state), toneOf(state));

/** How a task ended, and whether a command settled that. A receipt has the run beside the task. */
export const outcome = (task, run = task.run_id) => h('span', {class: 'whole'}, standing(task.status), ' ',
  h('span', {class: 'muted'}, task.verified ? 'by a check' : run ? 'as its run ended' : 'as reported'));

/** Whether a success criterion was met, and who says so. */
export const criterionState = ({state, checked_by: by}) =>
  h('span', {class: 'whole'}, standing(state), ' ', by && h('span', {class: 'muted'}, by === 'tome' ? 'checked by Tome' : 'on the agent’s word'));

/** Whether a run will change with nobody starting its agent again. */
export const going = run => ['running', 'waiting_approval'].includes(run.status);

/** What a tool's finished steps gave. */
export const results = (run, tool) => run.steps.filter(step => step.tool === tool && step.state === 'done' && step.result).map(step => step.result);

export const codes = texts => texts?.length > 0 && h('span', {class: 'row codes'}, texts.map(code));

export const commandLine = words => words.map(word => /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll('\'', '\'\\\'\'')}'`).join(' ');

const escaped = char => char.split('').map(unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`).join('');

/** A value as JSON, with the characters spelled out that would hide or reorder others. */
export const json = value => h('pre', {class: 'json', tabindex: 0}, JSON.stringify(value, null, 2).replace(/\p{Cf}/gu, escaped));

export const profile = person => facts([
  ['Contact', person.contact], ['Channel', person.channel], ['Plan', person.plan], ['Language', person.language],
  ...Object.entries(person.extras ?? {}),
]);

/** Messages, each with a `speaker`, a `text`, and perhaps a time `at` and a `tone`. */
export const thread = messages => h('ol', {class: 'thread'}, messages.map(({speaker, text, at, tone}) => h('li', {class: tone},
  h('div', {class: 'row apart muted'}, h('strong', {}, speaker), time(at)),
  h('p', {class: 'text', dir: 'auto'}, text))));
