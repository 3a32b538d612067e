// Takes the place of the components fc3 and fc3-domain, which are not on npm. Like
// them it logs its props, sends them to the service, and throws what that refuses.
const fs = require('fs');

module.exports = class {
  constructor({ logger }) {
    this.logger = logger;
  }

  async deploy({ props, getCredential }) {
    this.logger.debug(JSON.stringify(props));
    const reply = await fetch(process.env.ALIYUN_FC_ENDPOINT, {
      method: 'POST',
      body: JSON.stringify({
        name: props.functionName ?? props.domainName,
        keyID: (await getCredential()).AccessKeyID,
        privateKey: props.certConfig && fs.readFileSync(props.certConfig.privateKey, 'utf8'),
      }),
    });
    if (!reply.ok) throw new Error(`${await reply.text()} for ${JSON.stringify(props)}`);
    return reply.status === 204 ? undefined : reply.json();
  }
};
