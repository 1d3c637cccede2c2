rules:
  no-store-from-api:
    adr: ADR-1
    forbid: {from: shop.api, to: shop.store}
