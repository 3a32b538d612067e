// What a receipt says, for a person to read.

import {card, code, disclosure, facts, h, muted, time} from '../ui.js';
import {codes, commandLine, criterionState, outcome} from '../work.js';
import {timeline} from './timeline.js';

export function statement({id, chain, task, check, run, lessons, ...predicate}) {
  return [
    card('Statement',
      facts([
        ['Task', task.name],
        ['Outcome', outcome(task, run)],
        ['Attester', task.attester],
        ['Signed', time(predicate.signed_at)],
        ['Commit', predicate.commit && [code(predicate.commit), predicate.changes_sha256 && ' with uncommitted changes']],
        ['Check', check && [code(commandLine(check.command)), ` gave exit status ${check.exit_status}`]],
        ['Criteria', run?.criteria?.map((each, i) => h('div', {}, `${i + 1}. `, criterionState(each)))],
        ['Files', codes(task.files)],
        ['Lessons', codes(lessons.map(lesson => lesson.id))],
        ['Id', code(id)],
      ]),
      disclosure('Digests', facts([
        ['Previous', chain.previous], ['Pack', predicate.pack_sha256], ['Changes', predicate.changes_sha256], ['Output', check?.output_sha256],
        ['Goal', task.goal], ['Contract', run?.contract], ['Context', run?.context],
      ].map(([name, digest]) => [name, code(digest)])),
      muted('Text appears only as a salted digest, so a receipt holds good after that text is erased.'))),
    run && card('Steps', timeline(run)),
  ];
}
