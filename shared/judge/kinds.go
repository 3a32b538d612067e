package judge

// alternatives lists things of which one usually takes another's place. A line
// is a kind, in words that someone might search by, and then its members. Signs
// of equality join names for one thing. A member with a leading ^ is also an
// ordinary word, and counts only with a capital or beside a word of its kind.
const alternatives = `
database storage: postgres=postgresql=pg,mysql,mariadb,sqlite=sqlite3,mongodb=mongo,dynamodb=dynamo,cassandra,cockroachdb=cockroach,^oracle,sql server=mssql,^spanner,firestore,couchdb,^realm,core data,^room,grdb,sqldelight,swiftdata,tidb,oceanbase,scylladb,^aurora,supabase,planetscale,neo4j,rocksdb,leveldb,indexeddb,tablestore,yugabyte=yugabytedb,^neon,turso,cosmos db=cosmosdb,bigtable,hbase,couchbase,boltdb=bbolt,^badger,lmdb,objectbox,db2,达梦,polardb
warehouse analytics: bigquery,snowflake,redshift,clickhouse,duckdb,databricks,^athena,druid,trino,^hive,doris,^presto,starrocks,^pinot,^synapse,greenplum,maxcompute
cache store: redis,memcached=memcache,valkey,hazelcast,^caffeine,in memory=in process=进程内=内存=本地缓存,lru,varnish,^dragonfly,keydb,ehcache
message queue broker: kafka,rabbitmq=rabbit,rocketmq,sqs,nats,pulsar,activemq,kinesis,pubsub=pub/sub,zeromq,nsq,redis streams,eventbridge,redpanda,^service bus,^event hubs,beanstalkd,emqx,mosquitto
background job queue worker: celery,dramatiq,rq,sidekiq,resque,bullmq,asynq,^river,^temporal,huey,hangfire,oban,^quartz,arq,delayed job,^solid queue,goodjob,pg boss,apscheduler,xxl job,inngest
workflow scheduler: airflow,dagster,prefect,luigi,cron=crontab,systemd timer*,argo workflows,step functions,^kestra,flyte,metaflow,snakemake,nextflow,dolphinscheduler
search engine: elasticsearch,opensearch,solr,meilisearch,typesense,algolia,tsvector,lucene,bleve,lunr,pagefind,fuse.js,^vespa,tantivy,manticore,fts5,^whoosh
api protocol: ^rest=restful=json over http,grpc,graphql,soap,thrift,trpc,json rpc,dubbo
realtime transport: websocket*,sse=server sent events,long polling,polling=轮询,mqtt,webrtc
data format: plain text=plaintext,logfmt,json,xml,yaml=yml,toml,csv,tsv,parquet,avro,protobuf=protocol buffers,msgpack=messagepack,ini,jsonl=ndjson,xlsx=excel,orc,cbor,hcl,pdf,json5,^feather,hdf5,netcdf,zarr,^pickle,safetensors,flatbuffers,bson,plist,geojson,shapefile,geopackage
image format: png,jpeg=jpg,webp,avif,gif,svg,heic,tiff,bmp,jxl
compression: gzip=gzipped,zstd,brotli,lz4,^snappy,bzip2,xz,^zip,^deflate,zlib,lzma,7z
programming language: ^go=golang,rust,python,java,kotlin,typescript,javascript,ruby,php,c#,c++,scala,elixir,^swift,objective c,^dart,bash,perl,lua,zig,haskell,ocaml,clojure,erlang,^julia,matlab,fortran,groovy,powershell,gdscript,f#,micropython
runtime: node=nodejs=node.js,deno,^bun
package manager install dependency: npm,yarn,pnpm,^bun,pip,poetry,uv,pipenv,conda,pdm,cocoapods,spm=swiftpm,carthage,^hatch,^rye,pixi,^mamba,pip tools,vcpkg,^conan
build tool bundler: webpack,vite,esbuild,rollup,^parcel,turbopack,rspack,maven,gradle,bazel,cmake,meson,sbt,makefile*,justfile,taskfile,^ninja,^buck,^pants,scons,platformio,gulp,^grunt,tsup,swc,^babel
frontend ui framework: react,vue,svelte,angular,solidjs,preact,^ember,htmx,jquery,next.js=nextjs,nuxt,^remix,astro,sveltekit,gatsby,flutter,react native,swiftui,uikit,jetpack compose,alpine.js,^lit,qwik,blazor,liveview,hotwire,^backbone,^electron,tauri,qt,gtk,xamarin,^ionic,^capacitor,uniapp=uni app,^taro
web server framework: express,fastify,koa,nestjs,hono,django,flask,fastapi,rails,sinatra,spring boot=^spring,quarkus,^gin,^echo,^chi,^fiber,actix,axum,laravel,^phoenix,symfony,^rocket,micronaut,starlette,sanic,^tornado,litestar,hapi,asp.net
state management: redux,zustand,mobx,jotai,recoil,pinia,vuex,xstate,riverpod,^bloc,valtio,ngrx,getx
styling css: tailwind,css module*,styled components,^emotion,sass=scss,vanilla extract,^bootstrap,unocss,inline style*
component library: mui=material ui,ant design=antd,chakra,element plus=element ui,naive ui,vuetify,shadcn,mantine,radix,arco
chart graph: chart.js,echarts,d3,recharts,highcharts,plotly,matplotlib,vega,nivo
test framework: jest,vitest,mocha,jasmine,pytest,unittest,junit,testng,rspec,minitest,testify,ginkgo,xunit,nunit,^ava,^karma,kotest,spock,phpunit,^pest,gtest=googletest,catch2,xctest,^nose
browser e2e test: cypress,playwright,selenium,puppeteer,webdriverio,appium,^detox,^maestro,^espresso,xcuitest,testcafe,capybara
linter lint: eslint,biome,tslint,oxlint,flake8,pylint,ruff,golangci lint,staticcheck,rubocop,ktlint,detekt,swiftlint,checkstyle,^revive
formatter format: prettier,biome,^black,ruff,yapf,autopep8,gofmt,gofumpt,dprint
type checker: mypy,pyright,pyre
database access query: orm,raw sql=plain sql=handwritten sql=原生 sql,query builder
orm database access: prisma,drizzle,typeorm,sequelize,knex,sqlalchemy,peewee,gorm,sqlc,sqlx,hibernate,jpa,mybatis,jooq,^diesel,kysely,^ent,entity framework=ef core,^dapper,activerecord,mongoose,sqlmodel
migration tool: flyway,liquibase,alembic,^goose,golang migrate,^atlas,dbmate
http client: axios,^fetch,ky,httpx,aiohttp,^requests,okhttp,retrofit,ktor,alamofire,urlsession,superagent,^resty,reqwest,^dio
date library: moment.js=momentjs=^moment,dayjs=day.js,date fns,luxon,^pendulum,joda
image loading: ^glide,^coil,picasso,fresco,kingfisher,sdwebimage
logging library: slog,zap,logrus,zerolog,log4j,logback,winston,pino,loguru,structlog,serilog,nlog,bunyan,spdlog,^timber
log level: ^trace,^debug,^info,^warn=^warning,^error,^fatal
ci pipeline: jenkins,github actions,gitlab ci,circleci,travis,buildkite,teamcity,^drone,azure pipelines,bitrise,^woodpecker,tekton,codebuild,codemagic,xcode cloud,^concourse,appveyor
cloud hosting: aws,gcp=google cloud,azure,aliyun=alibaba cloud=阿里云,腾讯云,华为云,heroku,vercel,netlify,fly.io,^render,digitalocean,hetzner,^railway,github pages,cloudflare pages,on prem,linode,vultr,ovh,scaleway,cloudflare workers
deploy platform: kubernetes=k8s,ecs,^nomad,^swarm,docker compose,^lambda,cloud run,fargate,ec2,eks,gke,app engine,bare metal
infrastructure provisioning: terraform,pulumi,cloudformation,cdk,opentofu,ansible,^chef,^puppet,bicep
kubernetes manifest: helm,kustomize,jsonnet
base image container: alpine,debian,ubuntu,distroless,centos,busybox,wolfi,ubi,amazon linux
container registry: docker hub=dockerhub,ghcr,ecr,gcr,^quay,^harbor,artifactory,artifact registry,^nexus
proxy server: nginx,apache,caddy,traefik,haproxy,^envoy,^kong,openresty,apisix
cdn: cloudfront,cloudflare,fastly,akamai,^bunny,keycdn
object storage: s3,gcs,oss,minio,r2,azure blob,local disk=本地磁盘,nfs,backblaze=b2,^wasabi,ceph,七牛,^cos
monitoring metrics: prometheus,datadog,new relic,cloudwatch,honeycomb,dynatrace,statsd,victoriametrics,splunk,loki,elk,grafana,zabbix,nagios,graylog,signoz,^graphite
tracing: jaeger,zipkin,opentelemetry=otel,^tempo,skywalking
crash error reporting: sentry,bugsnag,crashlytics,rollbar,raygun,airbrake
product analytics: mixpanel,^amplitude,posthog,google analytics,^plausible,matomo
email provider: sendgrid,mailgun,ses,postmark,^resend,mailchimp,sparkpost,brevo,mandrill,mailjet,smtp
sms provider: twilio,vonage,messagebird,plivo,sinch,telnyx
payment provider: ^stripe,paypal,adyen,braintree,^paddle,^square,mollie,chargebee,worldpay,checkout.com,gocardless,razorpay,klarna,lemon squeezy,recurly,支付宝,微信支付
map provider: mapbox,google maps,leaflet,maplibre,openstreetmap,高德,百度地图
identity login provider: auth0,okta,keycloak,cognito,^clerk,firebase auth,entra=azure ad,authentik,zitadel,workos,^ory,ldap
authentication: jwt*,session cookie*=cookie session*=server side session*,api key*=shared key,mtls,oauth=oauth2,basic auth,saml,oidc,paseto,magic link*,passkey*=webauthn,bearer token*,kerberos
hash password: bcrypt,argon2=argon2id,scrypt,pbkdf2,md5,sha1=sha-1,sha256=sha-256,sha512=sha-512,blake3
signing algorithm: hs256,rs256,es256,eddsa=ed25519,rsa,ecdsa
secret storage: vault,.env=dotenv,secrets manager,parameter store=ssm,sops,doppler,keychain=keyring,1password,environment variable*=env var*=环境变量,sealed secrets
browser storage: localstorage=local storage,sessionstorage,cookie*,indexeddb
feature flag: launchdarkly,^unleash,flagsmith,statsig,growthbook
issue tracker ticket: jira,^linear,github issues,trello,asana,youtrack,禅道
documentation wiki: confluence,^notion,google docs,readme,docusaurus,mkdocs,^sphinx,gitbook,语雀,vitepress,^hugo,jekyll,eleventy,mdbook,^starlight,hexo,zola,read the docs
chat notification: slack,^teams,discord,pagerduty,opsgenie,钉钉,飞书,企业微信
code hosting: github,gitlab,bitbucket,gitea,gitee
merge strategy: squash*,rebase*,merge commit*,fast forward,cherry pick*
branching: trunk based,gitflow=git flow,github flow
repository layout: monorepo,polyrepo=separate repos=multi repo
architecture: monolith=单体,microservice*=微服务,serverless
indentation indent: tabs=^tab=制表符,spaces=空格
quote style: single quote*=单引号,double quote*=双引号
line ending: lf,crlf
naming case: camelcase=camel case=驼峰,snake_case=snake case=下划线,kebab case,pascalcase=pascal case
pagination: offset,cursor*=游标,keyset,page number*=页码
identifier key id: uuid*=uuidv4,uuidv7,ulid*,auto increment*=autoincrement=bigserial=自增,snowflake id*=雪花,nanoid,cuid,ksuid
money number type: float=floats=float64=floating point=浮点,decimal*=bigdecimal,cents=minor units
timestamp format: iso 8601=iso-8601=rfc 3339=rfc3339,epoch=unix time=unix millis=unix timestamp*=unix seconds
timezone: utc,local time=本地时间,北京时间,pst,est,cet,gmt,jst,东八区
backoff delay: exponential=指数退避,fixed delay=fixed interval=constant delay=固定间隔,linear backoff
deletion: soft delete*=软删除=逻辑删除,hard delete*=物理删除=硬删除
locking: optimistic=乐观锁,pessimistic=悲观锁,advisory lock*,redlock
execution: synchronous*=同步,asynchronous*=async=异步
rendering: ssr=server side rendering=server rendered,csr=client side rendering,ssg=static generation
rollout strategy: blue green=蓝绿,canary=金丝雀,rolling update*=rolling deploy*=滚动,staged rollout*=phased rollout*=灰度
versioning: semver=semantic versioning,calver=calendar versioning
licence license: mit,apache-2.0=apache 2.0,gpl=gplv3,agpl,bsd,mpl,lgpl,bsl=busl,sspl,unlicense
language: english=英文=英语,chinese=中文,german,french,spanish,japanese=日语,italian,portuguese,dutch,korean=韩语,russian,arabic,swedish
spelling: british,american
currency: usd,eur,gbp,cny=rmb,jpy,chf,cad,aud,inr,brl
colour color: ^red,^green,^blue,^orange,^yellow,^purple,^teal,^grey=^gray,红色,绿色,蓝色,橙色,^pink,^navy,^amber,^indigo,黄色,紫色,灰色
optimizer: adam,adamw,sgd,rmsprop,adagrad,adafactor,^lion,^lamb,lbfgs
machine learning framework: pytorch=torch,tensorflow,jax,keras,paddlepaddle,mxnet
experiment tracking: mlflow,wandb,tensorboard,neptune,weights & biases,weights and biases,^comet,clearml
argument parsing cli: argparse,^click,typer,docopt,^cobra,^clap,yargs,^commander
diagram: mermaid,plantuml,draw.io=drawio,graphviz,excalidraw,lucidchart
game engine: ^unity,unreal,godot,bevy,^phaser,cocos,gamemaker,monogame,pygame
markup: markdown,restructuredtext=rst,asciidoc,latex
theme: dark mode=dark theme=深色,light mode=light theme=浅色
answer length: ^short=^brief=concise=terse=简短=简洁,^detailed=^verbose=^thorough=详细
time series database: influxdb=influx,timescaledb=timescale,questdb,tdengine,opentsdb
vector index embedding: pgvector,pinecone,qdrant,weaviate,milvus,faiss,^chroma,lancedb
dataframe processing: pandas,polars,^spark=pyspark,dask,flink,^beam,^ray
table format: ^iceberg,delta lake,hudi
dashboard reporting: metabase,looker,tableau,superset,power bi,redash,streamlit
content management cms: wordpress,contentful,strapi,^sanity,drupal,^ghost,directus,storyblok
schema validation: zod,^yup,joi,valibot,ajv,pydantic,marshmallow
json serialization: gson,^jackson,moshi,fastjson,kotlinx.serialization
dependency injection: ^dagger,^hilt,koin,guice
data fetching: swr,react query=tanstack query,^apollo,urql,rtk query
form library: formik,react hook form,veevalidate
template engine: jinja=jinja2,handlebars,^mustache,ejs,^pug,^liquid,thymeleaf,erb,haml,templ
text editor widget: tiptap,^quill,prosemirror,^slate,ckeditor,tinymce,codemirror,^monaco
pdf generation: wkhtmltopdf,weasyprint,reportlab,pdfkit,gotenberg,itext,typst
image processing: imagemagick,libvips=vips,^pillow,^sharp,opencv,imgproxy,cloudinary,imgix
translation localisation: crowdin,lokalise,transifex,weblate,gettext,i18next
monorepo tool: nx,turborepo,lerna
dependency update bot: dependabot,^renovate
git hook: husky,lefthook
load test: k6,jmeter,gatling,^locust,^artillery
continuous delivery: argocd=argo cd,^flux,spinnaker
service mesh: istio,linkerd,cilium
service discovery configuration: ^consul,etcd,zookeeper,nacos,^eureka
process supervisor: systemd,supervisord,pm2,runit
application server: gunicorn,uwsgi,uvicorn,^puma,^unicorn,tomcat,^jetty
container runtime: docker,podman,containerd
vpn: wireguard,openvpn,tailscale,ipsec
push notification: fcm,onesignal,^pusher,ably,极光
support desk: zendesk,^intercom,freshdesk,help scout
captcha: recaptcha,hcaptcha,^turnstile
second factor: totp=authenticator app*,sms=text message*=短信,hardware key*=yubikey*
access control permission: rbac,abac,acl
encryption cipher: aes,chacha20,3des,sm4
checksum: crc16,crc32,xxhash,adler32
character encoding: utf-8=utf8,utf-16,gbk,latin-1=latin1,ascii,shift jis
network transport: tcp,udp,quic
file transfer: ftp,sftp,rsync,scp,webdav
rate limit algorithm: token bucket=令牌桶,leaky bucket=漏桶,sliding window=滑动窗口,fixed window=固定窗口
load balancing: round robin=轮询,ip hash=ip 哈希,least connections,consistent hashing=一致性哈希,sticky session*
cache policy: write through,write back=write behind,cache aside,read through
eviction order: fifo,lifo,lfu
delivery guarantee: at least once,at most once,exactly once
isolation level: read committed,repeatable read,serializable
rounding: half up=四舍五入,half even=banker's rounding=bankers rounding=银行家舍入,round down=rounded down=向下取整,round up=rounded up=向上取整
sort order: ascending=oldest first=升序,descending=newest first=降序=倒序,alphabetical*
list loading: infinite scroll*=无限滚动,load more
byte order: big endian=大端,little endian=小端
measurement unit: celsius=摄氏,fahrenheit=华氏,kelvin
distance unit: ^metric=公制,^imperial=英制
paper size: a4,a5,^letter
orientation: portrait=竖屏,landscape=横屏
font typeface: ^inter,roboto,helvetica,arial,^georgia,open sans,lato,noto sans,system font*
icon set: font awesome,lucide,heroicons,material icons,^phosphor
video codec: h.264=h264,h.265=h265=hevc,vp9,av1,prores
audio codec: mp3,aac,^opus,flac,wav,ogg=vorbis
streaming protocol: hls,^dash,rtmp,rtsp
graphics api: opengl,vulkan,^metal,directx,webgl,webgpu
physics engine: box2d,physx,^jolt,^rapier,^havok
hardware bus: i2c,spi,uart,can bus,rs485=rs-485,modbus,usb
radio link: ble=bluetooth=蓝牙,zigbee,lora=lorawan,nb-iot,lte
embedded operating system: freertos,zephyr,threadx,nuttx,rt thread,yocto,buildroot
microcontroller board: esp32,stm32,rp2040,nrf52,arduino,raspberry pi
processor architecture: x86=amd64=x86_64,arm64=^arm=aarch64=graviton,risc v
compiler: gcc,clang,msvc,iar,keil
numeric precision: fp32=float32,fp16=float16,bf16=bfloat16,fp8,int8,int4
model: xgboost,lightgbm,catboost,random forest*,logistic regression
evaluation metric: ^accuracy,f1,auc,rmse,mae,mape,ndcg
model serving inference: vllm,^triton,tensorrt,onnx,torchserve,ollama
language model provider: openai,anthropic,^gemini,^claude,qwen=通义,deepseek,^mistral,^llama
distribution package: deb,rpm,appimage,flatpak,^snap,homebrew,msi
version control: svn=subversion,mercurial,perforce
docstring style: google style,numpy style=numpydoc
module system: esm=es module*,commonjs=cjs
day: monday*=周一=每周一=星期一,tuesday*=周二=每周二=星期二,wednesday*=周三=每周三=星期三,thursday*=周四=每周四=星期四,friday*=周五=每周五=星期五,saturday*=周六=每周六=星期六,sunday*=周日=每周日=星期天
schedule: hourly=every hour=每小时,daily=nightly=every day=every night=once a day=每天=每晚=每日,weekly=every week=once a week=每周,fortnightly=biweekly=every other week,monthly=every month=once a month=每月,quarterly=every quarter=每季度,yearly=annually=每年
`

// settings lists places in which different rules can hold side by side.
const settings = `
environment: production=prod=生产=生产环境=线上,staging=预发=预发环境,development=dev=locally=local dev=开发环境,preview=previews,qa=test environment=测试环境,sandbox
platform: ios=iphone,android=安卓,web app=website=web client=网页端,desktop=桌面端,windows,linux,macos
tier: frontend=front end=前端,backend=back end=后端,mobile=移动端
plan: free plan*=free tier*=free account*=free user*=免费,paid plan*=paid tier*=paid account*=paid user*=pro=premium=付费,enterprise=企业版
audience: internal=内部,external=public=外部=对外
direction: inbound=incoming,outbound=outgoing
`

// synonyms lists words for one idea, the first of which stands for the others.
const synonyms = `
lifetime,ttl,expire*,expiry,expiration,valid,lasts,last,retention,retain*,有效期,过期,保留,时长
timeout*,time out*,deadline*,超时
retry*,attempt*,tries,重试
maximum,max,max out*,cap*,limit*,at most,no more than,ceiling,quota,上限,最多,不超过,额度
minimum,min,at least,下限,至少,最少
delay*,backoff,间隔
money,amount*,price*,monetary,金额
database*,db,dbs,datastore,数据库
pr,prs,pull request*,merge request*,mr
approve*,approval*,sign off*,signoff,审批
owner*,owns,owned,responsible,in charge,负责
pagination,paginate*,paging,分页
authentication,auth,authenticate*,认证,鉴权
configuration,config*,配置
dependency*,deps,依赖
documentation,docs,文档
image*,picture*,photo*,图片
email*,mail,邮件
log*,日志
cache*,缓存
queue*,队列
deploy*,deployment*,部署
release*,ship*,发布,发版
backup*,back up*,备份
test*,测试
indent*,indentation,缩进
replica*,instance*,pod*,副本,实例
connection*,conn,conns,连接
character*,chars,字符
identifier*,id,ids
answer*,reply*,回答,回复
secret*,credential*,密钥
user*,用户
error*,错误
column*,col,cols
payment*,pay,pays,支付,付款
invoice*,发票
order*,订单
customer*,客户
password*,passphrase*,密码
login*,log in,sign in,signin,登录
signup*,sign up,registration*,注册
notification*,notify*,通知
alert*,alarm*,告警,报警
upload*,上传
download*,下载
export*,导出
search*,搜索
report*,报表
migration*,迁移脚本
translation*,translate*,localisation,localization,i18n,翻译
encrypt*,加密
compress*,压缩
validate*,validation,校验
sort*,rank*,排序
branch*,分支
comment*,注释
message*,msg,消息
session*,会话
token*,令牌
thread*,线程
job*,task*,任务
directory*,folder*,dir,目录
endpoint*,接口
colour*,color*,颜色
font*,typeface*,字体
changelog*,change log,release notes
thumbnail*,缩略图
refund*,退款
inventory,stock,库存
permission*,权限
navigation,nav,导航
failure*,fails,失败
monitor*,监控
`

// compounds are Chinese words that begin or end with a character that is
// grammar when it stands alone.
const compounds = `用户端,用例,费用,调用,应用,引用,通用,复用,上传,上线,上架,下载,下单,中间件,中心,会话,会员,过滤,地址,地图,存储,库存,内存,发票,发货,开发,并发,
	性能,功能,个人,时区,时间戳,别名,分别,有效,权限,请求,优先,到期,行数,行为,执行,银行,对象,对账,按钮,查询,修改,去重,卡片,让利,定时,实时,更新,首先,在线,选项,转换`
