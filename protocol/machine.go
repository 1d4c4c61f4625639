package protocol

import (
	"os"
	"slices"
	"strings"
)

// Machine is this process's variables that a supervisor and its Chrome need, such as the display.
// A session outlives its first caller and serves others, so it gets no tokens or settings, and
// takes these anew from the sender of each cell.
func Machine() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return !describesMachine(entry) })
}

// AdoptMachine replaces this process's Machine with a client's. It ignores nil.
func AdoptMachine(variables []string) {
	have := Machine()
	if variables == nil || slices.Equal(have, variables) {
		return
	}
	for _, entry := range have {
		name, _, _ := strings.Cut(entry, "=")
		if !slices.ContainsFunc(variables, func(kept string) bool { return strings.HasPrefix(kept, name+"=") }) {
			_ = os.Unsetenv(name)
		}
	}
	for _, entry := range variables {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value) // it came from an environment, so it is valid
	}
}

func describesMachine(entry string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
	switch name {
	case "PATH", "HOME", "USER", "LOGNAME", "TMPDIR", "TZ", "LANG", "LANGUAGE",
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR",
		"LD_LIBRARY_PATH", "CHROME_DEVEL_SANDBOX", "TABREPL_AUTO_PORT", "GORACE", "GOCOVERDIR",
		"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP", "PATHEXT":
		return true
	}
	return slices.ContainsFunc([]string{"LC_", "XDG_", "FONTCONFIG_", "PROGRAMFILES"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}
