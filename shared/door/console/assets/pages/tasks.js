// What was tried, and how it ended.

import {get} from '../api.js';
import {fileList} from '../source.js';
import {back, card, code, commit, empty, facts, h, header, link, list, muted, number, prose, split, table, time} from '../ui.js';
import {commandLine, listed, outcome} from '../work.js';
import {receiptLink} from './run.js';

export async function taskList() {
  const {tasks} = await get('/api/tasks', {limit: listed});
  if (tasks.length === 0) {
    return empty('No tasks yet', 'A task is something that was tried. A run logs one when it ends, and so does a check that you run through Tome.',
      'tome task run fix-upload-retry -- go test ./upload');
  }
  return card(tasks.length >= listed && `The latest ${listed} tasks`, table(['Task', 'Outcome', 'Attester', 'Ended'], tasks.map(task => [
    [link(task.name, 'runs', {task: task.id}), h('p', {class: 'muted brief'}, prose(task.summary ?? task.goal ?? ''))],
    outcome(task),
    h('span', {class: 'whole'}, task.attester),
    time(task.saved_at),
  ])));
}

export async function taskPage(name) {
  const task = await get('/api/recall/task', {name});
  const {check, files, earlier, lessons} = task;
  return [
    back('Tasks', 'runs', {view: 'tasks'}),
    header(task.name, task.goal !== task.name && task.goal, receiptLink(task)),
    split([
      card('Outcome', outcome(task), task.summary && h('p', {class: 'text'}, prose(task.summary)), check && [
        h('pre', {class: 'json', tabindex: 0}, `$ ${commandLine(check.command)}\n${check.output_tail}`),
        muted(`Exit status ${check.exit_status}, after ${number(check.duration_ms)} ms`),
      ]),
      files.length > 0 && card('Changed files', fileList(files)),
      earlier && card('Earlier attempts', list(earlier, attempt =>
        h('div', {class: 'row apart'}, outcome(attempt), link(time(attempt.saved_at), 'runs', {task: attempt.id})))),
    ], card('About', facts([
      ['Ended', time(task.saved_at)],
      ['Attester', task.attester],
      ['Commit', task.commit && [commit(task.commit), task.changes_sha256 && ' with uncommitted changes']],
      ['Branch', task.branch],
      ['Run', task.run_id && link('Its steps', 'runs', {id: task.run_id})],
      ['Lessons', lessons.length > 0 && lessons.map(id => h('div', {}, link(id, 'decisions', {id})))],
      ['Id', code(task.id)],
    ]))),
  ];
}
