package guide

import "testing"

func TestIsNamedFor(t *testing.T) {
	for _, tt := range []struct {
		test, file string
		want       bool
	}{
		{"tests/test_engine_download.py", "app/core/engine.py", true},
		{"tests/test_utils_url.py", "app/utils/url.py", true},
		{"tests/test_middleware_retry.py", "app/middlewares/retry.py", true},
		{"src/test/java/HttpCacheTest.java", "src/main/java/HttpCache.java", true},
		{"tests/unit/utils/lists.js", "src/utils/attr-list.ts", true},
		{"tests/test_spidermiddleware.py", "app/utils/spider.py", false},
		{"runtime-tests/bun/index.test.tsx", "src/middleware/cors/index.ts", false},
		{"examples/zip/src/tests.rs", "core/src/body.rs", false},
		{"tests/test_crawl.py", "app/utils/test.py", false},
	} {
		if got := isNamedFor(tt.test, tt.file); got != tt.want {
			t.Errorf("%s for %s: got %v", tt.test, tt.file, got)
		}
	}
}
