# What has happened in the shop. An event plays the demo's story, commits files, or calls an operation: how long ago,
# as which agent (a person if none) and with what input. $session is the id of the session that was started last.
- commit: Export orders straight from the store
  files:
    api/handlers/export.go: |
      package handlers

      import "example.com/shop/store"

      var Export = store.Save
- {op: write_baseline, input: {rules: [no-db-from-handlers]}}
- commit: Put the total on receipts
  files:
    mail/receipt.go: |
      package mail

      import "example.com/shop/orders/pricing"

      var total = pricing.Total

- ago: 6000h
  as: codex
  op: remember
  input:
    kind: note
    element: shop.inventory.intake
    title: Nightly stock import
    content: The warehouse sends its stock file at 02:00 JST, and the import locks the table for about a minute.
- ago: 2400h
  as: claude-code
  op: remember
  input: {kind: convention, element: shop.gateway, title: Limits per address, content: Requests are limited for each client address.}
- ago: 1700h
  as: gemini
  op: remember
  input:
    kind: convention
    element: shop.store
    title: Migrations only add
    content: A migration never drops a column in the release that stops using it. See [[ADR-7]] and [[Rollback drill]].
- ago: 400h
  as: claude-code
  op: remember
  input:
    kind: pitfall
    element: shop.gateway
    title: Headers over 8 KB
    content: |
      The load balancer drops custom headers longer than **8 KB** without an error.

      - Put payloads in the body.
      - `X-Cart` is the usual offender: see [[Cart in the session]] and [[Limits per plan]].
    evidence: [A request with a 9 KB header arrived without it.]
    sources: [curl against staging]
    appliesTo: Every environment behind the load balancer
- {ago: 390h, op: verify_memory, input: {memory: Headers over 8 KB}}
- ago: 300h
  as: codex
  op: remember
  input:
    kind: convention
    title: Limits per plan
    supersedes: Limits per address
    content: Requests are limited for each plan, since one office shares an address. The counts are in [[shop.quota]].
- ago: 200h
  as: claude-code
  op: remember
  input:
    kind: pitfall
    element: shop.billing.tax
    title: 消費税の端数処理
    content: 明細行ごとに丸めると、請求書の合計が最大で数円ずれる。必ず税率ごとに合計してから切り捨てること。根拠は [[ADR-9]] と [[Money is integer yen]]。
    evidence: [明細が 12 行の請求書で 3 円の差を再現した。]
    sources: [go test ./billing/...]
    appliesTo: 適格請求書
- ago: 150h
  op: remember
  input: {kind: convention, title: Money is integer yen, content: Amounts are `int64` yen everywhere. No float crosses a package boundary.}
- ago: 90h
  as: codex
  op: remember
  input:
    kind: decision
    element: shop.orders.cart
    title: Cart in the session
    content: The cart lives in the session table, so that it survives a change of device. Totals follow [[Money is integer yen]].
    objections: [Guests without cookies lose their cart.]

- {ago: 27h, as: codex, op: start_work_session, input: {task: Retry failed invoice webhooks with a backoff, elements: [shop.billing.payments]}}
- ago: 26h45m
  as: codex
  op: finish_work_session
  input:
    sessionId: $session
    summary: Webhooks are retried five times over an hour, and then parked for a person.
    usedMemories: [Headers over 8 KB, Limits per plan]
    followUps: [Alert when more than ten are parked.]
- {ago: 9h, as: gemini, op: start_work_session, input: {task: Rebuild the order index without downtime, elements: [shop.store]}}
- {ago: 3h, as: claude-code, op: start_work_session, input: {task: 在庫引当のデッドロックを解消する, elements: [shop.inventory.stock, shop.store]}}
- ago: 2h40m
  as: claude-code
  op: finish_work_session
  input: {sessionId: $session, summary: 行ロックを商品 ID の昇順で取るようにした。負荷試験でデッドロックは再現しなくなった。}
- {ago: 150m, op: confirm_memory, input: {memory: Money is integer yen}}

- story: true

- ago: 2h
  as: codex
  op: propose_change
  input:
    title: Split refunds out of Orders
    reason: Refunds have their own deadlines and their own owner, and Orders has grown hard to review.
    operations:
      - {op: add_element, element: shop.refunds, name: Refunds, description: Pays back returned orders, code: [refunds/**]}
      - {op: add_use, element: shop.refunds, to: shop.billing}
      - {op: add_use, element: shop.gateway, to: shop.refunds}
- ago: 1h
  as: opencode
  op: propose_change
  input: {title: Let Mail read orders, reason: Receipts need the order's lines., operations: [{op: remove_rule, rule: mail-stands-alone}]}

# These sessions are still open. Those that are alive go on sending heartbeats.
- {ago: 9m, as: gemini, op: start_work_session, input: {task: Move the mail templates to the new layout, elements: [shop.mail]}}
- ago: 3m
  as: claude-code
  op: start_work_session
  input: {task: Send Retry-After with each refused request, elements: [shop.gateway.routes, shop.gateway.handlers]}
  alive: true
- {ago: 3m, as: claude-code, op: recall, input: {query: limits, sessionId: $session}}
- ago: 2m
  as: codex
  op: start_work_session
  input: {task: 軽減税率の対象商品が混在する注文で、請求書の消費税額が一円ずれる不具合を修正する, elements: [shop.billing], exclusive: true}
  alive: true
- ago: 1m
  as: copilot
  op: start_work_session
  input: {task: Let a coupon apply to one line of an order, elements: [shop.orders.checkout, shop.orders.pricing]}
  alive: true
