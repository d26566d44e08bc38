-- Whoever took the starter rules gets the one that has joined them, unless they have since removed those that run tests.
INSERT OR IGNORE INTO rules (sandbox, effect, pattern, exact)
WITH allowed AS (SELECT pattern FROM rules WHERE sandbox IS NULL AND effect = 'allow' AND NOT exact)
SELECT NULL, 'allow', '@everyday', 0
WHERE (SELECT count(*) FROM allowed
       WHERE pattern IN ('set -euo pipefail', 'git branch --show-current', 'sha256sum *', 'date +*', 'readlink *')) >= 3
  AND EXISTS (SELECT 1 FROM allowed WHERE pattern IN ('npm test *', 'go test *', 'cargo test *', 'pytest *', 'make test'));
