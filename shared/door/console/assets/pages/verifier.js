// The card that verifies receipts in the browser, and shows the verdict.

import {get, Problem} from '../api.js';
import {parseKeys, Unsupported} from '../dsse.js';
import {button, card, code, disclosure, facts, field, fill, h, muted, notice, prose, sentence} from '../ui.js';

export const signatureFacts = ({keyid, digest}) => facts([['Key', code(keyid)], ['Digest', code(digest)]]);

/** The keys that a person pastes, or else the server's. */
function trustedKeys() {
  const pem = h('textarea', {class: 'path', rows: 4, spellcheck: 'false', placeholder: '-----BEGIN PUBLIC KEY-----'});
  return {
    nodes: disclosure('Use your own copy of the key', field('Public keys, as PEM', pem),
      muted(prose('`tome receipt key` prints them. Whoever can write to the store can add to the server’s list.'))),
    source: () => pem.value.trim() ? 'Checked in this browser, against the keys that you pasted.' : 'Checked in this browser, against the server’s keys.',
    read: async () => parseKeys(pem.value.trim() || (await get('/api/receipts/keys')).keys.map(key => key.pem).join('')),
  };
}

/**
 * `check` takes the keys and resolves to what it proved, or throws. A verdict is
 * withdrawn when `inputs` or the keys change. `file` names the download that the
 * command line would check.
 */
export function verifier({lead, inputs, check, file, keys = trustedKeys()}) {
  const verdict = h('div', {class: 'verdict optional', role: 'status'});
  const command = file && h('pre', {}, `tome receipt key > key.pem\ntome receipt verify ${file} --key key.pem`);
  const offline = command && disclosure('Without a browser', command);
  const say = (tone, title, ...nodes) => fill(verdict, notice(tone, h('div', {class: 'stack tight'}, h('strong', {}, title), nodes)));
  const run = async () => {
    fill(verdict);
    try {
      const [proved, ...details] = await check(await keys.read());
      say('good', 'Verified', h('p', {}, proved), details, keys.source && muted(keys.source()));
    } catch (error) {
      if (error instanceof Unsupported) {
        say('warn', 'This browser cannot check it', h('p', {}, error.message, ' ', prose('`tome receipt verify` does the same, offline.')));
        if (offline) offline.open = true;
      } else if (error instanceof Problem) {
        throw error; // the server's fault, not the receipt's
      } else {
        say('bad', 'Verification failed', h('p', {}, prose(`${sentence(error.message)}.`)));
      }
    }
  };
  const nodes = card('', inputs,
    h('div', {class: 'row'}, button('Verify', run, 'primary'), h('span', {class: 'muted grow'}, lead)), verdict, keys.nodes, offline);
  nodes.addEventListener('input', () => fill(verdict));
  return nodes;
}
