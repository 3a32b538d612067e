# Tome on Function Compute 3.0. `make deploy` builds dist/, reads .env and
# deploys these resources one at a time, in this order; see docs/deployment.md.
edition: 3.0.0
name: tome
access: default

vars:
  # For every function but the webhook. They share what they store, so they must agree.
  memory: &memory
    TOME_PROJECT_TTL_DAYS: ${env('TOME_PROJECT_TTL_DAYS', '')}
    TOME_CARD_TTL_DAYS: ${env('TOME_CARD_TTL_DAYS', '')}
    TOME_EVENT_TTL_DAYS: ${env('TOME_EVENT_TTL_DAYS', '')}
    TOME_TASK_TTL_DAYS: ${env('TOME_TASK_TTL_DAYS', '')}
    QWEN_API_KEY: ${env('QWEN_API_KEY', '')}
    QWEN_BASE_URL: ${env('QWEN_BASE_URL', '')}
    QWEN_CHAT_MODEL: ${env('QWEN_CHAT_MODEL', '')}
    QWEN_JUDGE_MODEL: ${env('QWEN_JUDGE_MODEL', '')}
    QWEN_EMBEDDING_MODEL: ${env('QWEN_EMBEDDING_MODEL', '')}
    QWEN_EMBEDDING_DIMENSIONS: ${env('QWEN_EMBEDDING_DIMENSIONS', '')}
    QWEN_EMBEDDING_URL: ${env('QWEN_EMBEDDING_URL', '')}
    QWEN_EXAM: ${env('QWEN_EXAM', '')}
    QWEN_RERANK_MODEL: ${env('QWEN_RERANK_MODEL', '')}
    QWEN_RERANK_URL: ${env('QWEN_RERANK_URL', '')}
    QWEN_VISION_MODEL: ${env('QWEN_VISION_MODEL', '')}
    QWEN_ASR_MODEL: ${env('QWEN_ASR_MODEL', '')}
    QWEN_TTS_MODEL: ${env('QWEN_TTS_MODEL', '')}
    TOME_MAX_MODEL_CALLS: ${env('TOME_MAX_MODEL_CALLS', '')}
    TOME_MAX_MODEL_TOKENS: ${env('TOME_MAX_MODEL_TOKENS', '')}

template:
  function:
    region: ${env('ALIYUN_REGION')}
    role: ${env('ALIYUN_ROLE_ARN')}
    runtime: custom.debian10
    customRuntimeConfig: {command: [/code/bootstrap], port: 9000}
    internetAccess: true
    logConfig: auto
    cpu: 0.5
    memorySize: 1024
    diskSize: 512 # half of it caches index blobs
    instanceConcurrency: 1
    # No access key: a function gets temporary credentials from its role.
    environmentVariables:
      ALIYUN_REGION: ${env('ALIYUN_REGION')}
      ALIYUN_ACCOUNT_ID: ${env('ALIYUN_ACCOUNT_ID')}
      ALIYUN_OTS_INSTANCE: ${env('ALIYUN_OTS_INSTANCE')}
      ALIYUN_OTS_TABLE: ${env('ALIYUN_OTS_TABLE', 'tome')}
      ALIYUN_OSS_BUCKET: ${env('ALIYUN_OSS_BUCKET')}
      ALIYUN_FC_PREFIX: ${env('ALIYUN_FC_PREFIX', 'tome')}
      ALIYUN_OTS_ENDPOINT: ${env('ALIYUN_OTS_ENDPOINT', '')}
      ALIYUN_OSS_ENDPOINT: ${env('ALIYUN_OSS_ENDPOINT', '')}
      ALIYUN_FC_ENDPOINT: ${env('ALIYUN_FC_ENDPOINT', '')}
      TOME_SECRET_KEY: ${env('TOME_SECRET_KEY')}

resources:
  # A worker's timeout leaves room beyond a job's four-minute slice, and must
  # stay under an hour: sweep counts on no job living longer.
  extract:
    component: fc3
    extend: {name: function}
    props:
      functionName: ${env('ALIYUN_FC_PREFIX', 'tome')}-extract
      code: ./dist/extract
      timeout: 900
      cpu: 1
      diskSize: 10240 # a fetch may take 400 MB
      asyncInvokeConfig: &retries {maxAsyncRetryAttempts: 4, maxAsyncEventAgeInSeconds: 3600}
      environmentVariables:
        <<: *memory

  synthesize:
    component: fc3
    extend: {name: function}
    props:
      functionName: ${env('ALIYUN_FC_PREFIX', 'tome')}-synthesize
      code: ./dist/synthesize
      timeout: 900
      asyncInvokeConfig: *retries
      environmentVariables:
        <<: *memory

  tasklog:
    component: fc3
    extend: {name: function}
    props:
      functionName: ${env('ALIYUN_FC_PREFIX', 'tome')}-tasklog
      code: ./dist/tasklog
      timeout: 900
      asyncInvokeConfig: *retries
      environmentVariables:
        <<: *memory
        TOME_SIGNING_KEY: ${env('TOME_SIGNING_KEY')} # no other function gets it

  sweep:
    component: fc3
    extend: {name: function}
    props:
      functionName: ${env('ALIYUN_FC_PREFIX', 'tome')}-sweep
      code: ./dist/sweep
      timeout: 540
      environmentVariables:
        <<: *memory
      # The next tick is the retry.
      asyncInvokeConfig: {maxAsyncRetryAttempts: 0, maxAsyncEventAgeInSeconds: 600}
      triggers:
        - triggerName: timer
          triggerType: timer
          triggerConfig: {cronExpression: '@every 10m', enable: true, payload: '{}'}

  # These two are public, and check each caller's proof or token themselves.
  webhook:
    component: fc3
    extend: {name: function}
    props:
      functionName: ${env('ALIYUN_FC_PREFIX', 'tome')}-webhook
      code: ./dist/webhook
      timeout: 30
      cpu: 0.35
      memorySize: 512
      instanceConcurrency: 4 # each may hold a delivery of 25 MiB
      environmentVariables:
        TOME_RATE_LIMIT: ${env('TOME_RATE_LIMIT', '')}
      triggers:
        - triggerName: http
          triggerType: http
          triggerConfig: {authType: anonymous, methods: [POST]}

  envoy:
    component: fc3
    extend: {name: function}
    props:
      functionName: ${env('ALIYUN_FC_PREFIX', 'tome')}-envoy
      code: ./dist/envoy
      timeout: 180
      instanceConcurrency: 20
      environmentVariables:
        <<: *memory
        TOME_WEBHOOK_URL: ${env('TOME_WEBHOOK_URL', '')}
        TOME_DOMAIN: ${env('TOME_DOMAIN', '')}
        TOME_RATE_LIMIT: ${env('TOME_RATE_LIMIT', '')}
      triggers:
        - triggerName: http
          triggerType: http
          triggerConfig: {authType: anonymous, methods: [GET, HEAD, POST]}

  # Deployed only if TOME_DOMAIN is set.
  domain:
    component: fc3-domain
    props:
      region: ${env('ALIYUN_REGION')}
      domainName: ${env('TOME_DOMAIN', '')}
      protocol: HTTPS
      certConfig:
        certName: ${env('ALIYUN_FC_PREFIX', 'tome')}
        certificate: ${env('TOME_DOMAIN_CERT', '')}
        privateKey: ${env('TOME_DOMAIN_KEY', '')}
      routeConfig:
        routes:
          - path: /hooks/*
            functionName: ${env('ALIYUN_FC_PREFIX', 'tome')}-webhook
            methods: [POST]
          - path: /*
            functionName: ${env('ALIYUN_FC_PREFIX', 'tome')}-envoy
            methods: [GET, HEAD, POST]
