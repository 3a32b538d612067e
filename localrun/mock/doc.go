// Package mock groups the stand-ins for outside services. Each speaks the real wire
// protocol, so the real drivers run against it. It has no code itself.
//
// Start with cloud, a whole Alibaba Cloud account that runs the deployed handlers on
// otsmock (Tablestore), ossmock (OSS), fcmock (Function Compute) and dashscope (Qwen).
//
// The others are githost, helpdesks (Zendesk, Freshdesk and refunds), hubmock
// (Hugging Face) and modelservers (OpenAI, Ollama, llama.cpp and vLLM). agentmodel is a
// scripted model for real coding agents. chaos makes a mock lose, throttle, repeat and reorder requests.
package mock
