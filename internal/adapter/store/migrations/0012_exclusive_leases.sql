-- A server tells each hook of the exclusive leases, which are few among many.
CREATE INDEX leases_exclusive ON leases (project) WHERE leases.exclusive;
