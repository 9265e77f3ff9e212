"""Runs a SPIR-V kernel on Mesa's software Vulkan driver, with one storage buffer for each NumPy array."""

from contextlib import ExitStack

import numpy as np
import pytest


class SoftwareDevice:
    def __init__(self, cleanup: ExitStack):
        try:
            import vulkan as vk
        except (ImportError, OSError) as error:
            pytest.skip(f"no Vulkan loader or bindings: {error}")
        self.vk = vk
        try:
            application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 1, 0))
            instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
            cleanup.callback(vk.vkDestroyInstance, instance, None)
            physicals = vk.vkEnumeratePhysicalDevices(instance)
        except vk.VkError as error:
            pytest.skip(f"no Vulkan driver: {error!r}")
        cpus = [
            p for p in physicals if vk.vkGetPhysicalDeviceProperties(p).deviceType == vk.VK_PHYSICAL_DEVICE_TYPE_CPU
        ]
        if not cpus:
            pytest.skip("no software Vulkan driver; install mesa-vulkan-drivers")
        # That driver has one family of queues, and one kind of memory, which the host can map.
        queue = vk.VkDeviceQueueCreateInfo(queueFamilyIndex=0, queueCount=1, pQueuePriorities=[1.0])
        features = vk.vkGetPhysicalDeviceFeatures(cpus[0])
        wanted = vk.VkDeviceCreateInfo(pQueueCreateInfos=[queue], pEnabledFeatures=features)
        self.device = vk.vkCreateDevice(cpus[0], wanted, None)
        cleanup.callback(vk.vkDestroyDevice, self.device, None)
        self.queue = vk.vkGetDeviceQueue(self.device, 0, 0)

    def run(self, binary: bytes, kernel: str, groups: int, arrays: list[np.ndarray]) -> list[np.ndarray]:
        """What the arrays hold after `groups` workgroups have run. An array that is given twice is one buffer."""
        vk, device = self.vk, self.device
        with ExitStack() as cleanup:

            def create(kind, **info):
                made = getattr(vk, f"vkCreate{kind}")(device, getattr(vk, f"Vk{kind}CreateInfo")(**info), None)
                cleanup.callback(getattr(vk, f"vkDestroy{kind}"), device, made, None)
                return made

            storage, compute = vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, vk.VK_SHADER_STAGE_COMPUTE_BIT
            bindings = [vk.VkDescriptorSetLayoutBinding(n, storage, 1, compute) for n in range(len(arrays))]
            set_layout = create("DescriptorSetLayout", pBindings=bindings)
            pool = create("DescriptorPool", maxSets=1, pPoolSizes=[vk.VkDescriptorPoolSize(storage, len(arrays))])
            request = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=[set_layout])
            descriptors = vk.vkAllocateDescriptorSets(device, request)[0]
            buffers, views = {}, {}
            for binding, array in enumerate(arrays):
                if id(array) not in buffers:
                    usage = vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
                    buffers[id(array)] = create("Buffer", size=array.nbytes, usage=usage)
                    views[id(array)] = self._fill(buffers[id(array)], array, cleanup)
                self._bind(buffers[id(array)], array, descriptors, binding)

            shader = create("ShaderModule", codeSize=len(binary), pCode=binary)
            layout = create("PipelineLayout", pSetLayouts=[set_layout])
            stage = vk.VkPipelineShaderStageCreateInfo(stage=compute, module=shader, pName=kernel)
            wanted = vk.VkComputePipelineCreateInfo(stage=stage, layout=layout)
            pipeline = vk.vkCreateComputePipelines(device, vk.VK_NULL_HANDLE, 1, [wanted], None)[0]
            cleanup.callback(vk.vkDestroyPipeline, device, pipeline, None)

            self._dispatch(create("CommandPool", queueFamilyIndex=0), pipeline, layout, descriptors, groups)
            return [views[id(array)].copy() for array in arrays]

    def _fill(self, buffer, array, cleanup):
        vk, device = self.vk, self.device
        size = vk.vkGetBufferMemoryRequirements(device, buffer).size
        memory = vk.vkAllocateMemory(device, vk.VkMemoryAllocateInfo(allocationSize=size, memoryTypeIndex=0), None)
        cleanup.callback(vk.vkFreeMemory, device, memory, None)
        vk.vkBindBufferMemory(device, buffer, memory, 0)
        view = np.frombuffer(vk.vkMapMemory(device, memory, 0, array.nbytes, 0), array.dtype).reshape(array.shape)
        view[...] = array
        return view

    def _bind(self, buffer, array, descriptors, binding):
        vk = self.vk
        write = vk.VkWriteDescriptorSet(
            dstSet=descriptors,
            dstBinding=binding,
            descriptorCount=1,
            descriptorType=vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            pBufferInfo=[vk.VkDescriptorBufferInfo(buffer, 0, array.nbytes)],
        )
        vk.vkUpdateDescriptorSets(self.device, 1, [write], 0, None)

    def _dispatch(self, pool, pipeline, layout, descriptors, groups):
        vk, compute = self.vk, self.vk.VK_PIPELINE_BIND_POINT_COMPUTE
        request = vk.VkCommandBufferAllocateInfo(commandPool=pool, level=0, commandBufferCount=1)
        commands = vk.vkAllocateCommandBuffers(self.device, request)[0]
        vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
        vk.vkCmdBindPipeline(commands, compute, pipeline)
        vk.vkCmdBindDescriptorSets(commands, compute, layout, 0, 1, [descriptors], 0, None)
        vk.vkCmdDispatch(commands, groups, 1, 1)
        vk.vkEndCommandBuffer(commands)
        vk.vkQueueSubmit(self.queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], vk.VK_NULL_HANDLE)
        vk.vkQueueWaitIdle(self.queue)
