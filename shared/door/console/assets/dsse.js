// Verifying receipts with WebCrypto, by the rules of shared/receipt.

const payloadType = 'application/vnd.in-toto+json';
const statementType = 'https://in-toto.io/Statement/v1';
const predicateType = 'https://github.com/tome/tome/receipt/v1';

/** The browser cannot check a signature, which says nothing about the receipt. */
export class Unsupported extends Error {}

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Gives nothing for a second spelling of the same bytes. */
function decode(base64) {
  const binary = attempt(() => atob(base64));
  return binary !== undefined && btoa(binary) === base64 ? Uint8Array.from(binary, char => char.charCodeAt(0)) : undefined;
}

async function sha256(bytes) {
  const sum = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(sum, byte => byte.toString(16).padStart(2, '0')).join('');
}

/** What an envelope says, whoever signed it. */
export const statementOf = envelope => JSON.parse(new TextDecoder().decode(decode(envelope.payload)));

/** Reads one or more Ed25519 public keys in PEM form. */
export async function parseKeys(pem) {
  if (!crypto.subtle) throw new Unsupported('A browser offers WebCrypto only over HTTPS or on localhost.');
  if (/BEGIN [A-Z ]*PRIVATE/.test(pem)) throw new Error('this is a private key; verifying takes the public one, which `tome receipt key` prints');
  const blocks = [...pem.matchAll(/-----BEGIN PUBLIC KEY-----([^-]*)-----END PUBLIC KEY-----/g)];
  if (blocks.length < pem.split('-----BEGIN').length - 1) throw new Error('a PEM block is damaged, or is not a public key');
  if (blocks.length === 0) throw new Error('there is no public key in PEM form; `tome receipt key` prints one');
  return Promise.all(blocks.map(async ([, body], i) => {
    const der = decode(body.replace(/\s/g, '')) ?? new Uint8Array();
    try {
      return {key: await crypto.subtle.importKey('spki', der, 'Ed25519', false, ['verify']), id: await sha256(der)};
    } catch (error) {
      if (error.name === 'NotSupportedError') throw new Unsupported('This browser’s WebCrypto has no Ed25519.');
      throw new Error(`key ${i + 1} is not an Ed25519 public key`);
    }
  }));
}

/** Reads one envelope, JSON Lines or an array of them, or pages of the API's list. It verifies nothing. */
export function parseReceipts(text) {
  if (!text.trim()) throw new Error('there is no receipt; choose a file, or paste one');
  const values = attempt(() => [JSON.parse(text.trim())]) ?? attempt(() => text.trim().split(/\s*\n\s*/).map(line => JSON.parse(line)));
  if (!values) throw new Error('a receipt is JSON, and this is not');
  const unwrap = (value, name) => value?.payload === undefined && value?.[name] || value;
  return values.flatMap(value => unwrap(value, 'receipts')).map((item, i, all) => {
    const envelope = unwrap(item, 'envelope');
    if (typeof envelope?.payload === 'string' && Array.isArray(envelope.signatures)) return envelope;
    throw new Error(`${all.length > 1 ? `item ${i + 1}` : 'this'} is not a receipt: a DSSE envelope has payloadType, payload and signatures`);
  });
}

async function signer(signatures, payload, keys) {
  if (signatures.length === 0) throw new Error('the receipt has no signature');
  const signed = await new Blob([`DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} `, payload]).arrayBuffer();
  for (const {key, id} of keys) {
    const signature = signatures.find(signature => signature?.keyid === id);
    if (!signature) continue;
    if (await crypto.subtle.verify('Ed25519', key, decode(signature.sig) ?? new Uint8Array(), signed)) return id;
    throw new Error('the signature does not match: the receipt has been changed');
  }
  throw new Error('none of the trusted keys signed the receipt');
}

/** Resolves to a receipt's `predicate`, `digest` and `keyid` if one of the keys signed it. */
export async function verify(envelope, keys) {
  if (envelope.payloadType !== payloadType) throw new Error(`the payload’s type is not ${payloadType}`);
  const payload = decode(envelope.payload);
  if (!payload) throw new Error('the payload is not in canonical base64');
  const keyid = await signer(envelope.signatures, payload, keys);
  const statement = attempt(() => statementOf(envelope));
  if (statement?._type !== statementType || statement.predicateType !== predicateType) {
    throw new Error('the signed payload is not a receipt that this version knows');
  }
  return {predicate: statement.predicate, digest: await sha256(payload), keyid};
}

/** Throws unless a verified receipt comes right after `last`, or is the first if there is none. */
export function follows({predicate: {chain}}, last) {
  const expected = (last?.predicate.chain.sequence ?? 0) + 1;
  if (last && chain.id !== last.predicate.chain.id) throw new Error(`it belongs to another chain, of project ${chain.project}`);
  if (chain.sequence !== expected) {
    throw new Error(`it is number ${chain.sequence} of its chain, where number ${expected} belongs: a receipt was removed, repeated or moved`);
  }
  if (chain.previous !== (last?.digest ?? '')) throw new Error('it names another receipt as the one before it');
}

/** Verifies a chain from its first receipt on, and resolves to its last. */
export async function verifyChain(envelopes, keys) {
  if (envelopes.length === 0) throw new Error('there is no receipt to verify');
  let last;
  for (const [i, envelope] of envelopes.entries()) {
    try {
      const receipt = await verify(envelope, keys);
      follows(receipt, last);
      last = receipt;
    } catch (error) {
      throw new Error(`receipt ${i + 1} of ${envelopes.length}: ${error.message}`);
    }
  }
  return last;
}
