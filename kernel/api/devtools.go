package api

import (
	"slices"

	"github.com/tabrepl/tabrepl/protocol/schema"
	"github.com/tabrepl/tabrepl/tabs"
	"github.com/tabrepl/tabrepl/tabs/console"
	"github.com/tabrepl/tabrepl/tabs/download"
	"github.com/tabrepl/tabrepl/tabs/emulation"
	"github.com/tabrepl/tabrepl/tabs/network"
	"github.com/tabrepl/tabrepl/tabs/pagetools"
	"github.com/tabrepl/tabrepl/tabs/storage"
)

// devtoolsMethods is what a developer would open DevTools for.
func devtoolsMethods() []method {
	return slices.Concat(consoleMethods(), networkMethods(), downloadMethods(), emulationMethods(), heapMethods(), performanceMethods(), pageToolMethods(), extensionMethods())
}

// hooks are what listens to every tab from its first script.
func (s *Session) hooks() []tabs.Hook {
	return []tabs.Hook{console.Hook, network.Hook, storage.Hook, emulation.Hook, pagetools.Hook, download.Hook(s.keepDownload)}
}

// memberOrSelf lets an entry of a listing stand for its id, or a saved file for its path.
func memberOrSelf(v schema.Value, name string) schema.Value {
	if v.IsObject() {
		return v.Member(name)
	}
	return v
}
