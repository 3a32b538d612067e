package client

// An Envelope is a receipt: an in-toto statement, signed as DSSE says.
type Envelope struct {
	PayloadType string      `json:"payloadType"`
	Payload     string      `json:"payload" doc:"The statement, in base64."`
	Signatures  []Signature `json:"signatures"`
}

// A Signature is Ed25519, in base64.
type Signature struct {
	KeyID string `json:"keyid"`
	Sig   string `json:"sig"`
}

// ReceiptRequest names a receipt.
type ReceiptRequest struct {
	Scope
	ID string `json:"id" query:"id"`
}

// ListReceiptsRequest selects a stretch of a project's chain.
type ListReceiptsRequest struct {
	Scope
	After int64 `json:"after,omitempty" query:"after" doc:"Start after this place in the chain."`
	Limit int   `json:"limit,omitempty" query:"limit" doc:"200 by default."`
}

// Receipts is a stretch of a chain.
type Receipts struct {
	Receipts []ChainedReceipt `json:"receipts"`
	More     bool             `json:"more,omitempty"`
}

// A ChainedReceipt is a receipt and its place in the chain, from 1.
type ChainedReceipt struct {
	ID       string   `json:"id"`
	Sequence int64    `json:"sequence"`
	Envelope Envelope `json:"envelope"`
}

// ReceiptKeysRequest asks for the installation's public keys, and for those that
// came with the receipts of a project that the caller may read.
type ReceiptKeysRequest struct{ Scope }

// PublicKeys is a list of keys.
type PublicKeys struct {
	Keys []PublicKey `json:"keys"`
}

// A PublicKey verifies receipts.
type PublicKey struct {
	KeyID string `json:"keyid"`
	PEM   string `json:"pem"`
	// Imported marks a key that came in an archive, and is only as trustworthy.
	Imported bool `json:"imported,omitempty"`
}
