package display

import "github.com/tabrepl/tabrepl/protocol"

// The exit codes of every command.
const (
	ExitOK          = 0
	ExitFailed      = 1
	ExitUsage       = 2
	ExitDeadline    = 124
	ExitInterrupted = 130
)

// ExitCode is how a process reports a result.
func ExitCode(result *protocol.Result) int {
	switch {
	case result.Error == nil:
		return ExitOK
	case result.Stopped == protocol.CodeDeadline:
		return ExitDeadline
	case result.Stopped == protocol.CodeInterrupted:
		return ExitInterrupted
	case result.Cell == 0 && result.Error.Code == protocol.CodeUsage:
		return ExitUsage
	}
	return ExitFailed
}
