package judge

// A cue is a set of things that a word or phrase signals.
type cue uint64

const (
	function cue = 1 << iota // grammar, with no content
	filler                   // chatter that may be trimmed from either end
	light                    // a verb that says little: "use", "goes"
	asks                     // opens a question
	wonders                  // makes a question anywhere in a clause
	hedge                    // a hypothesis or a musing
	hearsay                  // someone else's idea
	oneOff                   // limits an instruction to the task at hand
	standing                 // makes an instruction outlast the task
	modal                    // obligation, or a claim about a whole class
	settles                  // announces a choice
	change                   // says that something is now different
	faint                    // a cue of change that is often none
	lowers                   // makes a quantity smaller
	raises                   // makes it larger
	negates                  // denies what follows
	drops                    // gives up what follows
	gone                     // gives up what came before
	onto                     // leads from what is given up to what takes its place
	reverts                  // goes back to an earlier choice
	retracts                 // takes back what was just said
	cancels                  // takes it back, with nothing in its place
	partial                  // says that the rest stands
	excepts                  // carves out a case
	adds                     // puts one thing beside another
	restates                 // says that this was said before
	permits                  // allows
	because                  // opens a reason
	joins                    // opens a new clause
	scopes                   // introduces what a rule is for
	self                     // the speaker, or another person
	points                   // refers to the thing at hand
	personal                 // how the speaker likes to work
	team                     // speaks for everyone
	learned                  // announces a lesson
	agrees                   // accepts a proposal
	refuses                  // turns one down
	refers                   // leads to the person to turn to
	proposes                 // opens one

	// Words with only the cues below still have content.
	verb    // says how things are done
	chore   // as an order, usually a task
	past    // narrates
	gripe   // complains, chats or observes
	owns    // puts someone in charge
	tells   // passes on what another said
	generic // a noun that does not tell two subjects apart

	contentful = verb | chore | past | gripe | owns | tells | generic
)

// cueLists returns the phrases for each cue, separated by commas. One that
// ends in * stands for all its inflections.
func cueLists() map[cue]string {
	return map[cue]string{
		function: `idea,suggestion*,办法,主意,
			therefore,rather,likewise,
			a,an,the,of,at,by,as,or,and,to,into,onto,from,with,via,through,over,under,up,down,out,off,about,around,than,then,
			it,it's,its,them,they,their,there,there's,here,you,your,you'll,us,one,ones,thing,things,stuff,some,such,so,too,very,just,
			really,still,even,quite,much,more,also,both,either,which,who,whose,that,what,where,when,whenever,while,if,how,been,being,
			other,each other,our own,its own,their own,same,whole,way,like,next to,inside,within,across,again,already,yet,ever,else,said,say,rest,well,max out,
			please,doing,altogether,entirely,completely,anymore,everything,anything,something,whatever,lot,bit,kind of,at all,straight,directly,simply,plain,exactly,right,i,i'd,
			以,的,了,吧,呢,啊,呀,哦,嘛,啦,着,过,得,地,把,被,给,让,和,与,及,或,或者,跟,并且,而且,并,就,也,还,又,再,很,太,挺,更,才,那,那就,里,里面,上,下,中,到,从,由,向,
			它,你,一个,一下,一点,一些,个,这,这样,那样,的话,时,时候,的时候,之后,之前,进行,东西,事,事情,请,来,去,会,能,做,还是,直接,如果,超过,以内,
			no matter,whether or not,not only,不管,不论,无论,不仅,不但,
			if you like,if you want,if you prefer,你看`,
		filler: `while i remember,while i think of it,before i forget,you know what,ooh,aha,welp,yo,dude,mind,tbh,imo,fwiw,话说,
			therefore,kindly,likewise,in that case,in which case,then again,however,very well,apologies,i am sorry,i'm sorry,请,那么,那就这样,
			ok,okay,k,oh,ah,hm,hmm,hmmm,um,uh,well,so,and,but,anyway,anyways,btw,by the way,fyi,hey,hi,hello,thanks,thank you,thx,
			cheers,cool,great,nice,good,fine,perfect,right,alright,lol,haha,ha,ugh,wow,oops,sorry,please,one more thing,also,note,heads up,
			long story short,for the record,honestly,look,yes,yeah,yep,sure,got it,final answer,then,update,decision,
			好,好的,行,嗯,哦,对了,另外,顺便,谢谢,辛苦,哈哈,那,唉,抱歉,不好意思,收到,明白,注意`,
		light: `is,are,be,isn't,aren't,has,have,do,does,get,gets,use*,go,goes,going,run*,live*,sit,sits,belong*,stay*,come,comes,make,makes,
			put,puts,set,sets,keep,keeps,kept,store,stored,stores in,write in,written in,will,we'll,we're,we've,can,want*,handled,done,happen*,
			kick off*,rely on*,based on,built,try,do it,是,为,用,使用,采用,走,放,放在,放到,存,存在,存到,存成,存放,在,设为,设成,设置为,定为,定在,有,选,按,通过,基于,找`,
		asks: `what,what's,why,how,how's,who,who's,where,where's,which,is,are,was,were,does,did,do you,do we,do i,can,could,would,should,
			shall,will,have you,have we,has,isn't,aren't,any idea,anyone,any chance`,
		wonders: `有办法没,有啥办法,咋办,咋,啥,any ideas,
			what if,whether,thoughts,any thoughts,what do you think,how about,what about,吗,么,要不要,是不是,能不能,可不可以,有没有,会不会,是否,为什么,为啥,怎么,
			怎么样,如何,什么,多少,哪个,哪里,哪些,谁,好不好,行不行`,
		hedge: `thinking aloud,just asking,just curious,out of curiosity,idle thought,daydream*,随口,问问,好奇,
			we could,we might,i could,you could,maybe,perhaps,might,could,would,suppose,supposing,imagine,hypothetically,in theory,wonder*,not sure,unsure,thinking about,
			thinking of,thinking out loud,consider,considering,tempted,someday,some day,one day,eventually,at some point,down the road,down the line,
			if we ever,if we were,if we had,i wish,possibly,toying with,leaning,curious,undecided,haven't decided,not decided,just an idea,
			just a thought,tbd,debating,evaluating,looking at,looking into,talk about,think about,discuss,we may,let's say we,say we,
			也许,或许,可能,假如,假设,要是,万一,说不定,考虑,在想,没想好,还没定,再说,再看,不确定,将来,有空,要不,随便说说,想想,纠结,讨论,
			considered,thought about,talked about,discussed,debated,looked at,looked into,toyed with,weighed,evaluated,考虑过,想过`,
		hearsay: `swears,insists,is lobbying,a guy,a friend,a colleague,a coworker,
			suggested,suggests,suggesting,proposed,proposes,is pushing,keeps pushing,pushing for,pushing to,i read,i heard,i saw,someone,
			somebody,thinks,reckons,floated,recommends,recommended,asked,asking,asks,wants to,wants us to,at my last,at my old,at my previous,
			last job,old job,previous job,old team,used to,apparently,rumour,rumor,a post,blog post,an article,other teams,another team,argued,
			claims,pitched,有人,听说,据说,提议,上家公司,以前,之前公司,别的团队,别的组,隔壁组,他们,看到,文章`,
		oneOff: `on my box,on my machine,on my laptop,for this one,just for now,for the time being,one time,in this case,this release only,仅此一次,就这一次,
			for now,for the moment,this once,just once,this time,this one,that one,right now,for today,today,tonight,tomorrow,this morning,
			this afternoon,temporarily,for a moment,for a sec,for a second,for a minute,for a bit,for the next,for this,on this branch,in this pr,this pr,
			this run,this file,this function,this commit,this line,this test,while i,while we,until i,for the demo,while you're,while you are,see if,try it,tonight's,today's,to test it,to debug,i need a,i need you to,real quick,quickly,one off,for me,later,remind me,asap,
			这次,这一次,本次,先,暂时,临时,今天,今晚,明天,帮我,一下,马上,待会,一会儿,回头,给我,下午,这回,顺手,看看,
			this minute,this instant,this afternoon's,this morning's,just this,until lunch,before lunch,for the call,for the meeting,for a screenshot,while it,while that,while this,for an experiment,as a test,to see,so i can,so we can see,in the meantime,meanwhile,眼下,这会儿`,
		standing: `each time you,
			always,never,from now on,from here on,from here on out,going forward,moving forward,in future,in the future,henceforth,as of today,as of now,
			from today,starting today,starting now,by default,as a rule,rule,policy,convention,must,mustn't,everywhere,every time,whenever you,any time,
			in this project,in this repo,in this codebase,no exceptions,mandatory,forbidden,banned,permanently,for good,remember that,
			以后,今后,往后,从现在起,从今天起,从今以后,一律,统一,必须,禁止,不准,不许,严禁,永远,总是,始终,默认,规定,约定,规范,务必,一定要,每次,只能,不得`,
		modal: `gotta,得能,得有,得是,得要,
			should be,should,shouldn't,need*,has to,have to,got to,ought to,require*,only,all,every,each,any,per,may,can't,cannot,shall,at most,at least,
			no more than,make sure,ensure,is to,要,需要,应该,应当,都,所有,全部,每,每个,只,不能,不要,别,最多,至少,不超过,要求,记得`,
		settles: `compromise,the way to go,the winner,wins,is the answer,is the pick,the sweet spot,middle ground,split the difference,折中,
			settle for*,let's say,it is then,final decision,in the end,we shall,为准,最终,定下来,拍板,
			let's,lets,decided,decide on*,decision,agreed,go with*,went with,settle on*,stick with*,stick to*,standardise*,standardize*,adopt*,chose,
			chosen,picked,opted,signed with,final answer,we use,we'll use,we're using,we are using,we moved,we switched,we've moved,we've switched,we're on,we're going,决定,定了,就用,确定,选用,敲定,说好,
			折个中,各退一步,meet in the middle,meet halfway,say hello to`,
		change: `call it,over to,统统换,全换,
			scale*,stretch*,shrink*,widen*,tighten*,loosen*,relax*,lengthen*,crank*,dial*,push it to,bring it to,take it to,set it to,up it,swap for,transition*,shift to*,flip*,promote to,hand it to,moving on to,from here,from this point,from next,starting next,effective immediately,扩到,缩到,扩容到,缩容到,放大到,压到,砍到,涨到,拉长到,转成,转为,转用,切成,换掉,改放,改存,改由,搬到,挪去,迁去,
			we moved,we switched,we've moved,we've switched,now,instead,actually,switch*,migrate,migrate to*,migrated,migrating,move*,change*,swap*,replace*,rewrite*,port it,port the,port everything,convert*,hand over*,swap in*,halve,double it,raise*,lower*,bump*,increase*,decrease*,reduce*,
			cut to,cut it,extend*,shorten*,upgrade*,downgrade*,goes up,goes down,go up,go down,down to,drop to*,drop it to,make it,make that,becomes,
			take over*,takes over,took over,from now on,from here on,going forward,as of today,as of now,from today,starting today,after all,correction,
			new plan,new rule,these days,anymore,any more,should be,it is now,
			改,改成,改为,改用,改到,改走,换,换成,换为,换到,换用,迁到,迁移到,迁移,切到,切换到,切换,转到,调到,调成,调整为,调整到,调整,提到,提高到,提升到,降到,降低到,降为,
			升到,升级到,增加到,加到,减到,减少到,缩短到,缩短为,延长到,放宽到,收紧到,挪到,移到,变成,现在,以后,今后,从现在起,从今天起,接手,交给,
			in its place,in their place,turn it into,hop over to*,jump to*,going over to,调整成,变更为,改按,
			替换成,替换为,升级成,升级为`,
		faint:  `now,actually,should be,these days,现在`,
		lowers: `lower*,decrease*,reduce*,shorten*,shrink*,cut to,cut it,down to,drop to*,drop it to,goes down,go down,降到,降低到,降为,减到,减少到,缩短到,缩短为,缩到,压到,砍到`,
		raises: `raise*,increase*,extend*,lengthen*,stretch*,bump*,up it,goes up,go up,提到,提高到,提升到,增加到,加到,延长到,扩到,涨到,拉长到`,
		negates: `not,no,never,don't,dont,do not,doesn't,does not,won't,will not,can't,cannot,mustn't,shouldn't,isn't,aren't,avoid*,without,nothing,nobody,
			neither,nor,forbid,ban,disable,turn off,skip,不,不要,别,不能,不用,不准,不许,禁止,严禁,不得,不可以,不允许,避免,无需,不需要,不必,关闭,关掉,禁用`,
		drops: `lose,
			leave out,take out,
			axe,nix,bin the,sunset*,decommission*,remove the need for,tear out*,throw out*,toss,give up the,walk away from,enough of,enough with,so long,out with,废掉,拿掉,移除,撤销掉,抛弃,不搞,别用,
			stop,stopping,stopped,quit,drop*,ditch*,abandon*,scrap*,retire*,no more,no longer,instead of,rather than,in place of,takes the place of,
			replace*,supersedes,move off*,move away from*,migrate off*,switch off of*,away from,get rid of*,rip out*,phase out*,i'm done with,we're done with,we are done with,outgrown,leaving,giving up on,gave up on,
			forget,forget about,lose the,do away with,cut the,no point in,swap out*,kill,lift,lifting,no need for,no need to,deprecate,goodbye,bye,
			不再,别再,不要再,不用再,停用,停止,弃用,放弃,去掉,取消,废弃,砍掉,替代,代替,取代,替换掉,而不是,下掉,淘汰,
			abolish*,eliminate*,discontinue*,scrapped,did away with,done away with,取缔,废除,干掉`,
		gone: `别要了,别用了,别搞了,
			is getting shut off,is being shut off,is shutting down,is going away,is being retired,is being removed,is finished,is no more,is done for,is obsolete,is discontinued,can go,must go,isn't working,didn't work,was a bad idea,was a bad call,is not worth it,要下线,停用了,不再用了,淘汰了,扛不住了,
			is out,are out,is gone,are gone,is dead,is over,is off,is lifted,are lifted,has been lifted,lifted,is cancelled,is canceled,is dropped,are dropped,is retired,
			is deprecated,is history,was a mistake,was my mistake,didn't work out,isn't working out,has to go,goes away,go away,no longer applies,doesn't apply,is replaced,are replaced,gets replaced,is no longer,are no longer,
			is disabled,are disabled,is turned off,are turned off,is optional,are optional,is banned,are banned,is forbidden,are forbidden,is not allowed,are not allowed,has ended,is scrapped,
			不要了,不用了,撤掉,撤了,砍了,不够用,不行了,取消了,作废,解除,结束了,废弃了,下线,不需要了,不做了,停了`,
		onto: `to,with,for,by,in favour of,in favor of,and,use*,改成,改为,改用,改走,换成,换为,换到,换用,迁到,迁移到,切到,切换到,转到,改到,调到,提到,降到,
			替换成,替换为,调整成,变更为,升级成,升级为`,
		reverts: `back to,go back*,went back,switch back*,move back*,change back*,it back,that back,roll it back,put it back,bring back*,after all,revert*,undo,roll back*,return to,restore the old,what we had,the way it was,
			way we did,what it was,as before,as it was,the old way,改回,换回,用回,切回,退回,调回,回到,恢复,撤销,撤回,还原,原来的,之前的,
			returning to,never happened,how it was,like before,like it was`,
		retracts: `i changed my mind,i have changed my mind,i've changed my mind,on reflection,thinking about it again,having slept on it,i take it back,i stand corrected,disregard that,strike that,ignore my earlier,改主意,想了想,想了下,反悔,
			wait,wait no,no wait,scratch that,scrap that,forget that,forget it,new plan,forget what i said,scrap what i said,ignore what i said,ignore that,i meant,i mean,
			on second thought,on second thoughts,second thoughts,changed my mind,change of plan,change of plans,my mistake,my bad,i was wrong,correction,
			take that back,never mind,nevermind,misspoke,不对,等等,说错了,算了,搞错了,更正,改主意了,收回`,
		cancels: `never mind,nevermind,nvm,scratch that,scrap that,strike that,forget that,forget it,ignore that,disregard that,cancel that,belay that,i take it back,i take that back,take that back,
			forget what i said,ignore what i said,forget i said that,算了,当我没说,收回`,
		tells: `say,says,said,tell,tells,told,reported,confirmed,mentioned,wrote,emailed,messaged,replied,warned,说,反映,反馈,表示`,
		partial: `everything else,the other,the others,rest stays,rest stands,rest is,rest of it,the rest,unchanged,don't change,doesn't change,stays the same,stay the same,
			still applies,still apply,still stands,still stand,still holds,as is,one change,otherwise the same,其他,其余,其它,别的,不变,照旧`,
		excepts: `except,exception,exempt*,apart from,other than,unless,excluding,carve out,除了,除外,例外,除非,豁免`,
		adds:    `also,as well,too,in addition,additionally,alongside,on top of,plus,as a fallback,也,还要,同时,再加,此外`,
		restates: `like i said,as i said,as i mentioned,as we said,as agreed,as discussed,as always,as usual,reminder,remember,don't forget,to repeat,
			to reiterate,once more,just to confirm,to be clear,再强调,再强调一下,强调一下,再说一遍,再说一次,重申,提醒一下,记住,别忘了,还是那句话,老规矩`,
		permits: `就行,就好,即可,
			is plenty,are plenty,will do,should do,is sufficient,suffices,就够,就够了,够了,足够,
			allow*,permit*,enabled,is enough,are enough,is fine,are fine,is ok,are ok,is okay,are okay,feel free,you can,you may,enable,turn on,可以,允许,开启,打开`,
		because: `because,since,cause,so that,otherwise,or else,given that,due to,as it,as they,因为,由于,否则,不然,以免,免得,为了,毕竟`,
		joins:   `so,but,because,since,so that,otherwise,long story short,which means,所以,但是,不过,因为`,
		scopes:  `for,in,on,对于,针对`,
		self: `i,i'm,i've,i'll,i'd,my,me,mine,he,she,him,her,his,he's,she's,they,they're,people,nobody,nobody's,
			我,我的,他,她,大家`,
		points: `this,that,that's,these,those,here,there's,it's,这个,那个,这里,这儿,这些,这么,那么,这边`,
		personal: `i prefer,i'd prefer,i would prefer,i'd rather,i would rather,i like,i don't like,i dislike,i always,i never,i want you to,i'd like you to,
			my preference,personally,your answer*,your reply*,your response*,your explanation*,your message*,your summary*,answer me,reply to me,talk to me,
			ask me,check with me,call me,answer in,reply in,respond in,be brief,be concise,be terse,keep answer*,keep reply*,keep response*,keep explanation*,
			我喜欢,我更喜欢,我不喜欢,我习惯,我偏好,我倾向,我个人,我希望你,回答,回复我,问我,叫我`,
		team:    `we,we'll,we're,we've,we'd,our,us,let's,everyone,everybody,the team,our team,this team,this project,this repo,in this project,in this repo,我们,咱们,团队,大家,全员`,
		learned: `turns out,it turns out,lesson,lesson learned,gotcha,the trick is,the fix is,the fix was,note to self,教训,踩坑,经验是`,
		agrees: `yes please,please do it,oh yes,hell yes,why yes,成啊,那成,
			very well,your recommendation,your suggestion,your proposal,your advice,your plan,your way,as you suggest,as you propose,suits me,by all means,certainly,i accept,accepted,i approve,good thinking,happy with that,can live with that,no objection*,采纳,按你的,照办,就依你,赞成,批准,
			do so,make the change,make the switch,switch it,let's try it,fine by me,fair enough,good plan,good point,nice one,excellent,brilliant,ack,+1,yea,aye,sure thing,all right,go on then,i'm in,i'm sold,i'm convinced,照你说的,就照,按这个,就这么定,就这么干,有道理,妥,干吧,换吧,上吧,ok的,
			sold,i like,i love,love it,like it,works,convinced,you win,why not,sounds like a plan,green light,proceed,go on,go,that one,就它,不错,靠谱,没意见,yes,yeah,yep,yup,sure,ok,okay,agreed,agree,approved,deal,fine,alright,do it,do that,go ahead,go for it,sounds good,sounds great,sounds right,
			makes sense,works for me,that works,good idea,good call,great idea,lgtm,ship it,let's do,go with*,please do,make it so,perfect,absolutely,definitely,
			好,好的,好啊,行,可以,同意,没问题,就这么办,就这样,就按,按你说的,听你的,嗯,对,改吧,就用`,
		refuses: `no,nope,nah,no thanks,not now,not yet,not happening,not worth,no way,rather not,let's not,leave it,leave them,keep it as,hold off,said no,
			told them no,told him no,told her no,rejected,declined,vetoed,turned it down,bad idea,forget i said,just kidding,
			不行,不了,不考虑,不同意,没同意,先不,不动,保持,否了,拒绝,没必要,
			decided against*,decided not to,ruled it out,ruled that out,passed on it,dropped the idea,thought better of it,didn't go for it,voted it down,shot it down,shelved it,not going to,won't bother,否决,没采纳,没通过`,
		refers: `ask,page,pages,contact,escalate to*,assign to*,go to,goes to,由,找,交给,归`,
		owns: `own,owns,owned,owner*,approve*,approval*,review*,reviewer*,maintain*,maintainer*,sign off*,responsible for,in charge of,take over*,took over,
			look after*,point of contact,负责,负责人,维护,审批,审核,接手,对接人`,
		proposes: `may i suggest,might i suggest,i would advise,i advise,one possibility is,another possibility is,one approach is,one way is,the fix would be,the simplest fix is,the usual fix is,the alternative is,it may be worth,it might be worth,worth trying,consider,happy to,i'm inclined to,i'd rather,i'd prefer,you might,you can,ok to,okay to,更好的做法是,最好,一个办法是,另一个办法是,是不是可以,需要我,
			alternatively,another option is,a better option is,better to,it would be better to,my pick is,i'd go with,或者,也可以,i suggest,i'd suggest,i would suggest,i recommend,i'd recommend,i would recommend,i propose,proposal,suggestion,my suggestion is,my recommendation is,
			recommendation,how about,what about,what if we,we could,we should,we can,we might,i could,i can,i'd,i would,shall i,shall we,should i,should we,want me to,
			do you want me to,would you like me to,would you like to,do you want to,let's,i think we should,why not,why don't we,one option is,you could,options,either,
			建议,我建议,要不要,要不,不如,可以,可以考虑,推荐,我们可以,是否,方案,
			i'd like to,i want to,i plan to,my plan is,my advice is,i'd lean towards,the cleanest fix is,the safest option is,我想,我打算,我准备,我倾向于,可以试试`,
		verb: `show,hide,display*,exclude*,discard*,round*,send*,sent,write*,written,read*,load*,persist*,save*,deploy*,ship*,log*,retry*,expire*,time out*,last,lasts,listen*,support*,return*,
			start*,end,ends,own,owns,owned,approve*,review*,handle*,page*,alert*,paginate*,wrap*,name,named,pin*,prefix*,tag*,strip*,rotate*,encrypt*,sign*,
			validate*,cache*,index,indexed,partition*,batch,insert*,publish*,push*,merge*,release*,build*,test,tested,format,formatted,indent*,target*,
			talk*,call*,authenticate*,serve*,host*,include*,carry*,follow*,default*,limit*,cap*,fall back*,redact*,mask*,hash*,sort*,track*,define*,manage*,
			generate*,print*,forward*,emit*,accept*,reject*,treat*,prefer*,poll*,sync*,render*,route*,schedule*,cut,aim*,block*,lock*,count*,
			负责,返回,过期,保留,保存,部署,发布,备份,发,写,带,带上,加密,脱敏,校验,支持,重试,记录,审批,评审,合并,分页,命名,
			join*,overwrite*,open in,appear*,resolve to*,pop up*,reset*`,
		chore: `plot,wipe,yank,reboot,reset,measure,profile,verify,inspect,dump,download,attach,share,post,cancel,fix,rename,delete,remove,add,create,open,close,show,list,check,look,have a look,take a look,find,rerun,restart,rebase,revert,commit,push,merge,deploy,
			run,write,draft,send,forward,paste,copy,ping,tell,ask,explain,summarise,summarize,describe,update,refactor,implement,investigate,debug,clear,clean,
			record,print,try,skip,ignore,comment,uncomment,install,pull,grab,fetch,give,help,continue,carry on,proceed,finish,start,kill,file,ticket,promote,
			discard,exclude,hide,test,build,undo,move,change,make,bump,turn on,turn off,disable,enable,compare,generate,export,regenerate,leave,do,see,read,
			看看,看下,看一下,查,修,修复,删掉,删除,跑,重跑,重启,重命名,改名,整理,解释,继续,导出来,贴,
			count how,work out,figure out,dig,eyeball,skim,scan,grep,tail,diff,screenshot,dm,spin up,tidy,sketch,mock up,walk me,pull up,
			restore,resend,trigger,go through,seed,benchmark,bounce,flush,purge,replay,reproduce,bisect,redeploy,rebuild,reindex,backfill`,
		past: `has finished,have finished,has had,has become,has grown,has gone,
			we have a,we've got,here's,failed,crashed,timed out,died,was,were,wasn't,weren't,had,did,didn't,hasn't,haven't,got,came,went,ran,took,broke,saw,spent,lost,found,hung,woke,met,told,thought,forgot,felt,blew,
			fell,left,gave,made,yesterday,last night,last week,last month,last year,last time,ago,earlier,this week,all morning,all day,just now,so far,
			昨天,昨晚,上周,上个月,刚才,刚刚,已经,这周,最近,前天,去年,上次,
			rang,phoned,bought,sold out,brought,caught,drove,flew,heard,knew,slept,stood,sat,threw,wore,won,began,became,froze,last quarter,last sprint,this month,overnight we,the other day,刚,前几天,今早,上午,
			just sold,just got,just had,just lost,just found,just sent`,
		gripe: `hold on,hang on,are down,
			annoyed,upset,angry,furious,unhappy,grumpy,frustrat*,confused,worried,surprised,embarrassing,ridiculous,absurd,brutal,dreadful,rubbish,garbage,junk,unusable,unreadable,unbearable,blurry,laggy,glitchy,buggy,bloated,noisy,crawling,dying,melting,exploding,spiking,piling up,ouch,argh,oof,damn,wtf,typo,noticed,says,saying,moan*,grumbl*,too big,too small,too high,too low,too heavy,too fat,too tight,too aggressive,too noisy,too strict,too often,太差,太差了,难看,离谱,头疼,受不了,扛不住,撑不住,爆了,炸了,卡顿,老是,天天,总有人,
			clash*,cope,struggle*,overkill,slow,slower,sluggish,broken,awful,terrible,horrible,annoying,ugly,clunky,silly,stupid,weird,strange,crazy,insane,painful,mess,messy,nightmare,hell,useless,
			flaky,tired,sick,hate,love,sucks,killing,driving me,drowning,choke*,eats,hangs,crashes on,crashing,failing,keeps,complain*,waste,mistake,dealbreaker,
			funny,fun,lovely,beautiful,nicer,sweet,awesome,amazing,best,worst,happy,glad,lunch,coffee,dinner,weekend,vacation,holiday,morning,afternoon,weather,wifi,
			laptop,office,meeting,seems,seem,looks,feels,sounds,takes forever,takes,taking,too many,too much,too long,too short,too slow,expensive,pricey,again,
			is down,is off by,will want,wasted,根本,shows,blank,wants a,call it a day,overflows,blows up,leaking,stuck,wrong,confusing,interesting,fair,classic,finally,yikes,meh,brb,currently,apparently,
			慢,卡,烦,坏,崩,挂,抱怨,投诉,吐槽,折腾,麻烦,舒服,不错,厉害,开会,开个会,吃饭,下班,咖啡,天气,周末,累,贵,难用,好多,太,挺,又,好像,感觉,居然,竟然,不一样,红了,
			mildly,stutter*,flicker*,freezes,lags,drags,crawls,misbehav*,baffl*,irritat*,tedious,exhaust*,fed up,shame,pity,sadly,unfortunately,yuck,sigh,yawn,fun fact,no idea,no opinion,up to you,is off with,没法,不了了,不出来,不开,不上,不动了,报错了,崩了,白屏,闪退,笑死,无语,糟糕,打脸,
			barely,hardly`,
		generic: `new,old,current,value*,number*,size*,amount of,length,level*,threshold*,setting*,option*,entry*,item*,time,times,period,window,duration,default*,
			code,codebase,repo,repository,project*,app,apps,application code,service*,system*,tool*,tooling,library*,framework*,provider*,vendor*,package,file*,data,
			request*,call*,traffic,approach,strategy,style,day,mode,type,version*,gate,total,standard,main,primary,rules,limit*,cap*,quota,budget,count*,
			max,maximum,min,minimum,ttl,lifetime,timeout*,retention,interval,work,team,layer,engine,runner,manager,stack,scheme,format,shop,
			时间,时长,数量,次数,大小,上限,下限,额度,阈值,配置,项目,代码,服务,系统,工具,框架,数据,文件,格式,方式,版本,有效期,新,级别`,
	}
}
