package trace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// ExportVariable turns export on. Only then are the variables of OpenTelemetry or Langfuse read,
// since they may have been set for the user's own application.
const ExportVariable = "ABUMI_TRACE_EXPORT"

// Patience is the longest wait for a collector's answer. It is long because spans that
// a slow collector took, and did not acknowledge in time, would reach it twice.
const Patience = time.Minute

// Collector is where spans are exported, over OTLP/HTTP.
type Collector struct {
	url      *url.URL
	headers  map[string]string
	resource map[string]string
}

// Exporting reports whether the user has asked for export.
func Exporting(getenv func(string) string) bool {
	return exportKind(getenv) != "" && exportKind(getenv) != "off"
}

func exportKind(getenv func(string) string) string {
	return strings.ToLower(strings.TrimSpace(getenv(ExportVariable)))
}

// FromEnv returns the collector that the environment names, or nil if export is off.
func FromEnv(getenv func(string) string) (*Collector, error) {
	if !Exporting(getenv) {
		return nil, nil
	}
	get := func(names ...string) (value string) {
		for _, name := range names {
			value = cmp.Or(value, strings.TrimSpace(getenv(name)))
		}
		return value
	}
	switch kind := exportKind(getenv); kind {
	case "otlp":
		return fromOTel(get)
	case "langfuse":
		return fromLangfuse(get)
	default:
		return nil, fault.Invalid.Errorf("%s cannot be %s: set it to otlp or langfuse, or leave it unset", ExportVariable, text.Quote(text.Clip(kind, 40)))
	}
}

func fromOTel(get func(...string) string) (*Collector, error) {
	const all, traces = "OTEL_EXPORTER_OTLP_", "OTEL_EXPORTER_OTLP_TRACES_"
	if get(traces+"PROTOCOL", all+"PROTOCOL") == "grpc" {
		return nil, fault.Invalid.Errorf("abumi exports over HTTP, not gRPC: set %sPROTOCOL=http/json, and %[1]sENDPOINT to the collector's port for it, often 4318", traces)
	}
	c := &Collector{headers: pairs(get(traces+"HEADERS", all+"HEADERS")), resource: pairs(get("OTEL_RESOURCE_ATTRIBUTES"))}
	if name := get("OTEL_SERVICE_NAME"); name != "" {
		c.resource["service.name"] = name
	}
	if whole := get(traces + "ENDPOINT"); whole != "" {
		return c.at(traces+"ENDPOINT", whole)
	}
	return c.at(all+"ENDPOINT", cmp.Or(get(all+"ENDPOINT"), "http://localhost:4318"), "v1/traces")
}

func fromLangfuse(get func(...string) string) (*Collector, error) {
	base, public, secret := get("LANGFUSE_BASE_URL", "LANGFUSE_HOST", "LANGFUSE_BASEURL"), get("LANGFUSE_PUBLIC_KEY"), get("LANGFUSE_SECRET_KEY")
	if base == "" || public == "" || secret == "" {
		return nil, fault.Invalid.Errorf("to export to Langfuse, set LANGFUSE_BASE_URL, LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY: its project settings show all three")
	}
	c := &Collector{
		headers: map[string]string{
			"Authorization":                "Basic " + base64.StdEncoding.EncodeToString([]byte(public+":"+secret)),
			"X-Langfuse-Ingestion-Version": "4",
		},
		resource: map[string]string{"langfuse.environment": get("LANGFUSE_TRACING_ENVIRONMENT")},
	}
	return c.at("LANGFUSE_BASE_URL", base, "api/public/otel/v1/traces")
}

func (c *Collector) at(variable, address string, path ...string) (*Collector, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fault.Invalid.Errorf("%s must be an address that starts with http:// or https://", variable)
	}
	if c.url = u; len(path) > 0 {
		c.url = u.JoinPath(path...)
	}
	return c, nil
}

// pairs reads OpenTelemetry's lists of the form a=1,b=2, whose values are percent-encoded.
func pairs(list string) map[string]string {
	values := map[string]string{}
	for pair := range strings.SplitSeq(list, ",") {
		name, value, found := strings.Cut(pair, "=")
		if decoded, err := url.PathUnescape(value); err == nil {
			value = decoded
		}
		if name = strings.TrimSpace(name); found && name != "" {
			values[name] = strings.TrimSpace(value)
		}
	}
	return values
}

// Address returns the collector's URL without the parts that may hold a credential.
func (c *Collector) Address() string {
	return (&url.URL{Scheme: c.url.Scheme, Host: c.url.Host, Path: c.url.Path}).String()
}

// Send makes one attempt to export spans.
func (c *Collector) Send(ctx context.Context, spans []Export) error {
	body, err := json.Marshal(otlpRequest(c.resource, spans))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	for name, value := range c.headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Content-Type", "application/json")
	// Policy has judged this address, and no other.
	client := http.Client{Timeout: Patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return fault.Unavailable.Errorf("the collector at %s does not answer: %w: the spans are kept for the next export", c.Address(), errors.Unwrap(err))
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, io.LimitReader(response.Body, 64<<10)) // so that the connection can be used again
	if response.StatusCode/100 != 2 {
		return fault.Unavailable.Errorf("the collector at %s answered %d %s: check its address and keys; the spans are kept for the next export",
			c.Address(), response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}
