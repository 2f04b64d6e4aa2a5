package ollama

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/ollama/ollama/types/model"
)

// ParseHost reads an address as Ollama reads OLLAMA_HOST; "" is the default.
// Ollama's own reader takes it only from the environment, and turns a mistaken
// port into the default one, which would send text to a server that nobody named.
func ParseHost(host string) (*url.URL, error) {
	text, port := strings.Trim(host, " \t\r\n\"'"), "11434"
	scheme, rest, named := strings.Cut(text, "://")
	if named {
		port = map[string]string{"http": "80", "https": "443"}[scheme]
	} else {
		scheme, rest = "http", text
	}
	if strings.Contains(rest, ":") && net.ParseIP(rest) != nil {
		rest = "[" + rest + "]"
	}
	u, err := url.Parse(scheme + "://" + rest)
	if err != nil || port == "" {
		return nil, fmt.Errorf("%q is not the address of an Ollama: write OLLAMA_HOST, or summarize.host in config.yaml, like 127.0.0.1:11434", host)
	}
	name := strings.ToLower(cmp.Or(u.Hostname(), "127.0.0.1"))
	switch ip := net.ParseIP(name); {
	case strings.HasSuffix("."+strings.TrimSuffix(name, "."), ".ollama.com"):
		return nil, fmt.Errorf("%s is a hosted service, and text goes only to your own Ollama: change OLLAMA_HOST, or summarize.host in config.yaml", name)
	case ip.IsUnspecified() && ip.To4() != nil: // A server listens on it, but a client cannot always dial it.
		name = "127.0.0.1"
	case ip.IsUnspecified():
		name = "::1"
	}
	u.Host = net.JoinHostPort(name, cmp.Or(u.Port(), port))
	return u, nil
}

// CloudError refuses a model that runs on someone else's machine.
type CloudError struct {
	Model string
	Host  string // where the server would send the text, if it said
}

func (e *CloudError) Error() string {
	what := "is a cloud model"
	if e.Host != "" {
		what = "is an alias of a cloud model at " + e.Host
	}
	return fmt.Sprintf("%s %s, and text goes only to your own Ollama: name a model that runs there", e.Model, what)
}

// CheckModel refuses a name that is no model's, or that asks for the cloud.
func CheckModel(name string) error {
	lower := strings.ToLower(strings.TrimSpace(name))
	if i := strings.LastIndexByte(lower, ':'); i >= 0 {
		if tag := strings.TrimSpace(lower[i+1:]); tag == "cloud" || strings.HasSuffix(tag, "-cloud") {
			return &CloudError{Model: name}
		}
	}
	if !model.ParseName(name).IsValid() {
		return fmt.Errorf("%q is not a model's name: `ollama list` shows the ones you have, and `none` uses rules only", name)
	}
	return nil
}

// sameModel compares names as the server does: llama3.2 is Llama3.2:latest.
func sameModel(a, b string) bool { return model.ParseName(a).EqualFold(model.ParseName(b)) }
