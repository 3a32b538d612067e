package receipt

import (
	"context"
	"crypto"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

// TestOpenSSLSteps runs the steps of docs/tasks.md as they are written.
func TestOpenSSLSteps(t *testing.T) {
	version, _ := exec.CommandContext(t.Context(), "openssl", "version").Output()
	if _, err := exec.LookPath("jq"); err != nil || !regexp.MustCompile(`^OpenSSL [3-9]`).Match(version) {
		t.Skip("the steps need jq and OpenSSL 3")
	}
	steps := regexp.MustCompile("(?s)## Verifying with OpenSSL.*?```sh\n(.*?)```").FindSubmatch(testkit.Must(os.ReadFile("../../docs/tasks.md")))
	if steps == nil {
		t.Fatal("the page has no steps")
	}
	run := func(e client.Envelope, key string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", string(steps[1]))
		cmd.Dir = t.TempDir()
		for name, data := range map[string][]byte{"receipt.json": testkit.Must(json.MarshalIndent(e, "", "  ")), "key.pem": []byte(key)} {
			if err := os.WriteFile(filepath.Join(cmd.Dir, name), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	good := sample()
	if out, err := run(good, pemOf(1)); err != nil || !strings.Contains(out, "Signature Verified Successfully") || !strings.Contains(out, testkit.Must(Verify(good, publicKeys(1))).Digest) {
		t.Errorf("got %q, %v, want success and the digest", out, err)
	}
	payload, kind, signature := good, good, good
	payload.Payload = base64.StdEncoding.EncodeToString([]byte("{}"))
	kind.PayloadType += "l"
	signature.Signatures = seal(nil, keyOf(1)).Signatures
	for name, tc := range map[string]struct {
		envelope client.Envelope
		key      byte
	}{"payload": {payload, 1}, "type": {kind, 1}, "signature": {signature, 1}, "key": {good, 2}} {
		if out, err := run(tc.envelope, pemOf(tc.key)); err == nil || !strings.Contains(out, "Signature Verification Failure") {
			t.Errorf("with another %s: got %q, %v, want a failure", name, out, err)
		}
	}
}

type dsseKey struct{ key ed25519.PublicKey }

func (k dsseKey) Public() crypto.PublicKey { return k.key }
func (k dsseKey) KeyID() (string, error)   { return PublicKey(k.key).KeyID, nil }

func (k dsseKey) Verify(_ context.Context, data, sig []byte) error {
	if !ed25519.Verify(k.key, data, sig) {
		return errors.New("wrong signature")
	}
	return nil
}

// The library is kept out of the package, since it brings in an SSH stack and
// accepts several spellings of one payload.
func TestReferenceLibraryAccepts(t *testing.T) {
	var envelope dsse.Envelope
	if err := json.Unmarshal(testkit.Must(json.Marshal(sample())), &envelope); err != nil {
		t.Fatal(err)
	}
	if accepted, err := testkit.Must(dsse.NewEnvelopeVerifier(dsseKey{publicKeys(1)[0]})).Verify(t.Context(), &envelope); err != nil || len(accepted) != 1 {
		t.Errorf("got %v, %v, want the key accepted", accepted, err)
	}
}
